target_sources(harness PRIVATE
  check.c
  command.c
  compare.c
  export.c
  internal.c
  list.c
  machine.c
  plot.c
  run.c
  run_options.c
  selftest.c
  trace.c
  tune.c
)
