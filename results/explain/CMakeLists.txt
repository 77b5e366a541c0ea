target_sources(results PRIVATE
  causes.c
  caveats.c
  differences.c
  pitfalls.c
  summary.c
  symptoms.c
)
