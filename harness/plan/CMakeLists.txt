target_sources(harness PRIVATE
  case_pool.c
  plan.c
  resolve.c
  section.c
  spec.c
  suite.c
  value.c
)
