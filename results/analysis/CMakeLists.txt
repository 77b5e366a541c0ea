target_sources(results PRIVATE
  analysis.c
  derived.c
  drift.c
  fairness.c
  meanings.c
  pooled.c
  ranking.c
  speedup.c
  task_size.c
  tradeoff.c
)
