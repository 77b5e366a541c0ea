target_sources(results PRIVATE
  annotate.c
  answer.c
  causes.c
  cautions.c
  caveats.c
  differences.c
  gate.c
  horizon.c
  phrases.c
  pitfall_rules.c
  pitfalls.c
  questions.c
  summary.c
  titles.c
)
