add_library(workloads STATIC
  distribution.c gate.c job.c ledger.c recording.c service_log.c subtasks.c
  task.c team.c throttle.c timing.c watch.c workload.c
  burst.c
  closed.c
  fanout.c
  flood.c
  lifecycle.c
  open.c
  pingpong.c
  saturate.c
  trace.c
)
# The submitting loop is the floor under every pool, and is slower across two cache lines.
set_source_files_properties(job.c PROPERTIES COMPILE_OPTIONS -falign-loops=32)
target_link_libraries(workloads PUBLIC pools results Threads::Threads m)

poolbench_test(contract LIBRARIES workloads)
poolbench_test(sizes LIBRARIES workloads)
poolbench_test(proof LIBRARIES workloads)
add_subdirectory(traces)
