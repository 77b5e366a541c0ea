target_sources(harness PRIVATE
  estimate.c
  fitness.c
  launch.c
  order.c
  pool_state.c
  progress.c
  record.c
  resume.c
  rounds.c
  runner.c
  sizing.c
  stopping.c
)
