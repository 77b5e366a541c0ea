target_sources(harness PRIVATE
  conditions.c
  core_latency.c
  placement.c
  topology.c
)
