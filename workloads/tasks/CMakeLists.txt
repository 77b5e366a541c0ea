target_sources(workloads PRIVATE
  distribution.c
  distribution_text.c
  task.c
  value.c
)
