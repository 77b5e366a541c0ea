target_sources(results PRIVATE
  answer.c
  causes.c
  choice.c
  conditions.c
  gaps.c
  gate.c
  horizon.c
  notes.c
  phrases.c
  pitfalls.c
  questions.c
  scoreboard.c
  sentences.c
  titles.c
  warnings.c
)
