target_sources(harness PRIVATE
  axis.c
  case_pool.c
  plan.c
  plan_case.c
  pool_keys.c
  resolve.c
  section.c
  settings.c
  spec.c
  suite.c
)
