target_sources(harness PRIVATE
  check.c
  command.c
  compare.c
  describe.c
  export.c
  list.c
  machine.c
  plot.c
  run.c
  run_options.c
  selftest.c
  trace.c
  trial.c
  try_task.c
  tune.c
)
