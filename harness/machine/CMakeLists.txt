target_sources(harness PRIVATE
  conditions.c
  control.c
  core_latency.c
  kernel_files.c
  placement.c
  quota.c
  speed.c
  topology.c
)
