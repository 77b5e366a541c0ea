target_sources(workloads PRIVATE
  distribution.c
  distribution_text.c
  quantity.c
  task.c
  value.c
)
