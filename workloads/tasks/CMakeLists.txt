target_sources(workloads PRIVATE
  distribution.c
  task.c
)
