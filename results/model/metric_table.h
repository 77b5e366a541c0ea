/* Lists every numeric key of a row, as METRIC(ID, name, unit, better, help). Define the METRIC
 * macro before including this file. */
METRIC(REAL_TIME, "real_time", NS, LOWER,
       "Wall time per operation; mean latency for a paced workload")
METRIC(CPU_TIME, "cpu_time", NS, LOWER, "CPU time of the whole process per operation")
METRIC(CPU_TIME_PER_TASK_NS, "cpu_time_per_task_ns", NS, LOWER,
       "CPU time per task: the pool's, the task's and the submission's, without the harness's "
       "waiting")
METRIC(CONTEXT_SWITCHES_VOLUNTARY, "context_switches_voluntary", COUNT, LOWER,
       "Times that a thread went to sleep in the timed part")
METRIC(CONTEXT_SWITCHES_INVOLUNTARY, "context_switches_involuntary", COUNT, LOWER,
       "Times that a thread was preempted in the timed part")
METRIC(ITERATIONS, "iterations", COUNT, NEITHER, "Operations in the timed part")
METRIC(TASKS_SUBMITTED, "tasks_submitted", COUNT, NEITHER,
       "Tasks offered to the pool in the timed part")
METRIC(TASKS_COMPLETED, "tasks_completed", COUNT, NEITHER,
       "Tasks that ran, in the pool or in the caller")
METRIC(TASKS_REJECTED, "tasks_rejected", COUNT, LOWER,
       "Tasks that never ran: refused, discarded or pushed out")
METRIC(TASKS_CALLER_RAN, "tasks_caller_ran", COUNT, LOWER,
       "Tasks that the submitter had to run itself")
METRIC(TASKS_DUE, "tasks_due", COUNT, NEITHER,
       "Tasks that had a deadline: those submitted, less any subtasks")
METRIC(TASKS_ON_TIME, "tasks_on_time", COUNT, HIGHER,
       "Tasks that finished within the deadline of their intended arrival")
METRIC(GOODPUT_PER_SECOND, "goodput_per_second", COUNT, HIGHER, "Tasks on time in each second")
METRIC(RECOVERY_NS, "recovery_ns", NS, LOWER,
       "Time from the end of a surge until 90% of the tasks that arrive are on time again; if they "
       "never are, the time to the next surge")
METRIC(TIMED_NS, "timed_ns", NS, NEITHER, "Wall time of the timed part")
METRIC(SHORT_TRIAL, "short_trial", COUNT, NEITHER,
       "1 if the trial was a short one, and 0 if it ran for the whole horizon")
METRIC(SLICES, "slices", COUNT, NEITHER, "In format 2, the parts in which the trial was timed")
METRIC(TASKS_TIMED, "tasks_timed", COUNT, NEITHER,
       "Tasks whose latency was measured: those completed, less any subtasks")
METRIC(ANSWER, "answer", COUNT, NEITHER, "What each computation gave, or the items of each loop")
METRIC(JOINS, "joins", COUNT, NEITHER, "Joins in one computation")
METRIC(STAND_IN, "stand_in", COUNT, NEITHER,
       "1 if the pool has no join or loop of its own, and ran on the stand-in")
METRIC(THREADS_CREATED, "threads_created", COUNT, LOWER,
       "Threads started over the pool's whole life")
METRIC(THREADS_PEAK, "threads_peak", COUNT, LOWER, "The most threads that the pool had at once")
METRIC(WAIT_MEAN_NS, "wait_mean_ns", NS, LOWER, "Mean time from a task's arrival to its start")
METRIC(WAIT_P50_NS, "wait_p50_ns", NS, LOWER, "Median time from a task's arrival to its start")
METRIC(WAIT_P90_NS, "wait_p90_ns", NS, LOWER,
       "90th percentile time from a task's arrival to its start")
METRIC(WAIT_P99_NS, "wait_p99_ns", NS, LOWER,
       "99th percentile time from a task's arrival to its start")
METRIC(WAIT_P999_NS, "wait_p999_ns", NS, LOWER,
       "99.9th percentile time from a task's arrival to its start")
METRIC(WAIT_MAX_NS, "wait_max_ns", NS, LOWER, "Longest time from a task's arrival to its start")
METRIC(SERVICE_MEAN_NS, "service_mean_ns", NS, LOWER, "Mean time from a task's start to its finish")
METRIC(SERVICE_P50_NS, "service_p50_ns", NS, LOWER, "Median time from a task's start to its finish")
METRIC(SERVICE_P90_NS, "service_p90_ns", NS, LOWER,
       "90th percentile time from a task's start to its finish")
METRIC(SERVICE_P99_NS, "service_p99_ns", NS, LOWER,
       "99th percentile time from a task's start to its finish")
METRIC(SERVICE_P999_NS, "service_p999_ns", NS, LOWER,
       "99.9th percentile time from a task's start to its finish")
METRIC(SERVICE_MAX_NS, "service_max_ns", NS, LOWER,
       "Longest time from a task's start to its finish")
METRIC(LATENCY_MEAN_NS, "latency_mean_ns", NS, LOWER,
       "Mean time from a task's arrival to its finish")
METRIC(LATENCY_P50_NS, "latency_p50_ns", NS, LOWER,
       "Median time from a task's arrival to its finish")
METRIC(LATENCY_P90_NS, "latency_p90_ns", NS, LOWER,
       "90th percentile time from a task's arrival to its finish")
METRIC(LATENCY_P99_NS, "latency_p99_ns", NS, LOWER,
       "99th percentile time from a task's arrival to its finish")
METRIC(LATENCY_P999_NS, "latency_p999_ns", NS, LOWER,
       "99.9th percentile time from a task's arrival to its finish")
METRIC(LATENCY_MAX_NS, "latency_max_ns", NS, LOWER,
       "Longest time from a task's arrival to its finish")
METRIC(
    IDEAL_WORKERS, "ideal_workers", COUNT, NEITHER,
    "Workers of the ideal queue: first come, first served, with no overhead, and the trial's own "
    "arrivals and service times")
METRIC(IDEAL_WAIT_MEAN_NS, "ideal_wait_mean_ns", NS, NEITHER, "Mean wait in the ideal queue")
METRIC(IDEAL_WAIT_P50_NS, "ideal_wait_p50_ns", NS, NEITHER, "Median wait in the ideal queue")
METRIC(IDEAL_WAIT_P90_NS, "ideal_wait_p90_ns", NS, NEITHER,
       "90th percentile wait in the ideal queue")
METRIC(IDEAL_WAIT_P99_NS, "ideal_wait_p99_ns", NS, NEITHER,
       "99th percentile wait in the ideal queue")
METRIC(IDEAL_WAIT_P999_NS, "ideal_wait_p999_ns", NS, NEITHER,
       "99.9th percentile wait in the ideal queue")
METRIC(IDEAL_WAIT_MAX_NS, "ideal_wait_max_ns", NS, NEITHER, "Longest wait in the ideal queue")
METRIC(IDEAL_LATENCY_MEAN_NS, "ideal_latency_mean_ns", NS, NEITHER,
       "Mean latency in the ideal queue")
METRIC(IDEAL_LATENCY_P50_NS, "ideal_latency_p50_ns", NS, NEITHER,
       "Median latency in the ideal queue")
METRIC(IDEAL_LATENCY_P90_NS, "ideal_latency_p90_ns", NS, NEITHER,
       "90th percentile latency in the ideal queue")
METRIC(IDEAL_LATENCY_P99_NS, "ideal_latency_p99_ns", NS, NEITHER,
       "99th percentile latency in the ideal queue")
METRIC(IDEAL_LATENCY_P999_NS, "ideal_latency_p999_ns", NS, NEITHER,
       "99.9th percentile latency in the ideal queue")
METRIC(IDEAL_LATENCY_MAX_NS, "ideal_latency_max_ns", NS, NEITHER,
       "Longest latency in the ideal queue")
METRIC(SUBMIT_LAG_MEAN_NS, "submit_lag_mean_ns", NS, LOWER,
       "Mean lateness of the open-loop submitter")
METRIC(SUBMIT_LAG_P99_NS, "submit_lag_p99_ns", NS, LOWER,
       "99th percentile lateness of the open-loop submitter")
METRIC(SUBMIT_LAG_MAX_NS, "submit_lag_max_ns", NS, LOWER,
       "Greatest lateness of the open-loop submitter")
METRIC(PEAK_RSS_BYTES, "peak_rss_bytes", BYTES, LOWER,
       "Peak resident memory of the trial's process, less the harness's histograms for each thread")
METRIC(POOL_RSS_BYTES, "pool_rss_bytes", BYTES, LOWER,
       "Peak memory that the pool added to its process, on a flood or a fan-out. In a ratio, "
       "anything under 1 MiB counts as 1 MiB")
METRIC(QUEUED_TASK_BYTES, "queued_task_bytes", BYTES, LOWER,
       "Resident memory that each waiting task adds")
METRIC(MAIN_LOCK_ACQUISITIONS, "main_lock_acquisitions", COUNT, LOWER,
       "Times that mainLock was taken, per operation, under --explain")
METRIC(MAIN_LOCK_CONTENDED, "main_lock_contended", COUNT, LOWER,
       "Times that mainLock was found held, per operation, under --explain")
METRIC(MAIN_LOCK_HELD_NS, "main_lock_held_ns", NS, LOWER,
       "Time for which mainLock was held, per operation, under --explain")
METRIC(MAIN_LOCK_WAITED_NS, "main_lock_waited_ns", NS, LOWER,
       "Time that threads waited for mainLock, per operation, under --explain")
METRIC(QUEUE_LOCK_ACQUISITIONS, "queue_lock_acquisitions", COUNT, LOWER,
       "Times that a queue's lock was taken, per operation, under --explain")
METRIC(QUEUE_LOCK_CONTENDED, "queue_lock_contended", COUNT, LOWER,
       "Times that a queue's lock was found held, per operation, under --explain")
METRIC(CAS_RETRIES, "cas_retries", COUNT, LOWER,
       "Failed compare-and-swaps, per operation, under --explain")
METRIC(PARKS, "parks", COUNT, LOWER, "System calls to sleep, per operation, under --explain")
METRIC(WAKEUPS, "wakeups", COUNT, LOWER,
       "System calls to wake a thread, per operation, under --explain")
METRIC(ALLOCATIONS, "allocations", COUNT, LOWER,
       "The pool's allocations, per operation, under --explain")
METRIC(STEALS, "steals", COUNT, LOWER,
       "Tasks taken from another worker, per operation, under --explain")
METRIC(CYCLES, "cycles", COUNT, LOWER, "CPU cycles, per operation, under --explain")
METRIC(INSTRUCTIONS, "instructions", COUNT, LOWER, "Instructions, per operation, under --explain")
METRIC(CACHE_MISSES, "cache_misses", COUNT, LOWER, "Cache misses, per operation, under --explain")
METRIC(BRANCH_MISSES, "branch_misses", COUNT, LOWER,
       "Mispredicted branches, per operation, under --explain")
METRIC(TRIAL_OVERHEAD_NS, "trial_overhead_ns", NS, LOWER,
       "The trial's wall time beyond warm-up and measurement")
METRIC(CORE_LATENCY_NS, "core_latency_ns", NS, NEITHER,
       "Time for a cache line to pass between two cores, just before the round")
METRIC(CONTROL_COMPUTE_NS, "control_compute_ns", NS, NEITHER,
       "A fixed computation, just before the round")
METRIC(CONTROL_LOCK_NS, "control_lock_ns", NS, NEITHER,
       "A fixed loop of allocations and locks, just before the round")
METRIC(CONTROL_THREAD_NS, "control_thread_ns", NS, NEITHER,
       "Starting and joining a thread, just before the round")
METRIC(RUN_ELAPSED_NS, "run_elapsed_ns", NS, NEITHER, "How far into the run the trial ended")
METRIC(WORKERS, "workers", COUNT, NEITHER, "The case's worker count")
METRIC(REPETITION_INDEX, "repetition_index", COUNT, NEITHER, "The round, from 0")
METRIC(REPETITIONS, "repetitions", COUNT, NEITHER,
       "The rounds that this pool finished on this case")
METRIC(FAMILY_INDEX, "family_index", COUNT, NEITHER, "The case's place in the plan, from 0")
METRIC(PER_FAMILY_INSTANCE_INDEX, "per_family_instance_index", COUNT, NEITHER,
       "The pool's place in its case, from 0")
METRIC(THREADS, "threads", COUNT, NEITHER, "Google Benchmark's own threads: always 1")
