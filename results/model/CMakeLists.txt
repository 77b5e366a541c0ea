target_sources(results PRIVATE
  case.c
  context.c
  events.c
  facts.c
  histogram.c
  machine.c
  metrics.c
  result_set.c
  round_values.c
  row.c
  setup.c
  status.c
)
