target_sources(results PRIVATE
  annotate.c
  causes.c
  caveats.c
  differences.c
  gate.c
  pitfall_rules.c
  pitfalls.c
  summary.c
)
