target_sources(results PRIVATE
  comparison.c
  derived.c
  fairness.c
  ideal_queue.c
  meanings.c
  overload.c
  pooled.c
  ranking.c
  ranks.c
  sequential_test.c
  statistics.c
  target.c
  task_size.c
  tradeoff.c
  tuned.c
  verdict.c
)
