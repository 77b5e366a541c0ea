target_sources(workloads PRIVATE
  backlog.c
  bridge.c
  gate.c
  job.c
  ledger.c
  pool_task.c
  producers.c
  recorder.c
  subtasks.c
  timing.c
  working_set.c
  workload.c
)
