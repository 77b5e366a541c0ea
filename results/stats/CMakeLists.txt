target_sources(results PRIVATE
  ideal_queue.c
  overload.c
  ranks.c
  sequential_test.c
  statistics.c
  target.c
  tuned.c
  verdict.c
)
