target_sources(harness PRIVATE
  conditions.c
  core_latency.c
  placement.c
  thread_limit.c
  topology.c
)
