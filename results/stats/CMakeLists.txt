target_sources(results PRIVATE
  ideal_queue.c
  overload.c
  ranks.c
  statistics.c
  verdict.c
)
