add_library(workloads STATIC
  kinds/burst.c
  kinds/closed.c
  kinds/fanout.c
  kinds/flood.c
  kinds/lifecycle.c
  kinds/open.c
  kinds/pingpong.c
  kinds/saturate.c
  kinds/trace.c
  runtime/backlog.c
  runtime/gate.c
  runtime/job.c
  runtime/ledger.c
  runtime/producers.c
  runtime/sampler.c
  runtime/service_log.c
  runtime/subtasks.c
  runtime/timing.c
  runtime/workload.c
  tasks/distribution.c
  tasks/task.c
  traces/recording.c
)
# The submitting loop is the floor under every pool, and is slower across two cache lines.
set_source_files_properties(runtime/job.c PROPERTIES COMPILE_OPTIONS -falign-loops=32)
target_link_libraries(workloads PUBLIC pools results Threads::Threads m)

poolbench_test(contract LIBRARIES workloads)
poolbench_test(sizes LIBRARIES workloads)
poolbench_test(proof LIBRARIES workloads)
add_subdirectory(traces)
