target_sources(results PRIVATE
  answer.c
  config_pitfalls.c
  gate.c
  jdk_chapters.c
  likely_causes.c
  pool_notes.c
  questions/designs.c
  questions/overload.c
  questions/scaling.c
  questions/which_pool.c
  run_conditions.c
  scoreboard.c
  timeline_sentences.c
  titles.c
  verdict_sentences.c
)
