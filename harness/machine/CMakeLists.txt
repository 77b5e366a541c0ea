target_sources(harness PRIVATE
  conditions.c
  control.c
  kernel_files.c
  placement.c
  speed.c
  topology.c
)
