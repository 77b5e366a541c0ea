target_sources(results PRIVATE
  histogram.c
  metrics.c
  result_set.c
  setup.c
)
