target_sources(harness PRIVATE
  conditions.c
  control.c
  core_latency.c
  placement.c
  topology.c
)
