add_library(workloads STATIC
  gate.c job.c ledger.c service_log.c task.c team.c throttle.c timing.c workload.c
  burst.c
  fanout.c
  flood.c
  lifecycle.c
  open.c
  pingpong.c
  saturate.c
)
target_link_libraries(workloads PUBLIC pools results Threads::Threads m)

poolbench_test(contract LIBRARIES workloads)
poolbench_test(proof LIBRARIES workloads)
add_subdirectory(traces)
