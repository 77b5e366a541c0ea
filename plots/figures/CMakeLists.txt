target_sources(plots PRIVATE
  burst.c
  cases.c
  causes.c
  common/caption.c
  common/ideal.c
  common/sweep_chart.c
  creation.c
  efficiency.c
  figure.c
  heat_map.c
  latency_load.c
  latency_percentiles.c
  throughput.c
  timeline.c
  tuning.c
)
