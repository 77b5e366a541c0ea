target_sources(workloads PRIVATE
  background.c
  backlog.c
  bridge.c
  gate.c
  job.c
  ledger.c
  managed_setup.c
  pool_task.c
  producers.c
  recorder.c
  service_log.c
  subtasks.c
  surge.c
  timing.c
  working_set.c
  workload.c
)
