target_sources(results PRIVATE
  analysis.c
  compared_case.c
  derived.c
  fairness.c
  ranking.c
  scaling.c
  sweeps.c
  task_size.c
)
