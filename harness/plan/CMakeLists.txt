target_sources(harness PRIVATE
  case_pool.c
  plan.c
  plan_case.c
  resolve.c
  section.c
  spec.c
  suite.c
)
