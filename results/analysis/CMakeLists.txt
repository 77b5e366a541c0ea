target_sources(results PRIVATE
  analysis.c
  compared_case.c
  derived.c
  drift.c
  fairness.c
  ranking.c
  scaling.c
  speedup.c
  sweeps.c
  task_size.c
)
