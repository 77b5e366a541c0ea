target_sources(harness PRIVATE
  batch.c
  blockers.c
  check.c
  conclusion.c
  event_count.c
  jitter.c
  probe.c
  properties/concurrency.c
  properties/destroy.c
  properties/exactly_once.c
  properties/fork_join.c
  properties/idle.c
  properties/nesting.c
  properties/two_pools.c
  properties/wake_up.c
  watchdog.c
)

poolbench_plugin(forking harness ../tests/forking_pool.c)
poolbench_plugin(racy harness ../tests/racy_pool.c)
poolbench_plugin(sanitized harness ../tests/sanitized_pool.c)
