/* Lets tasks submit subtasks to their own pool and wait for them. Also detects the deadlock that
 * follows if every thread is waiting. */
#ifndef WORKLOADS_RUNTIME_SUBTASKS_H
#define WORKLOADS_RUNTIME_SUBTASKS_H

#include "workloads/runtime/job.h"

enum { MAX_SUBTASKS = 64 };

/* Defines the `subtasks` key, for a workload whose tasks call subtasks_perform_timed. */
#define SUBTASKS_KEY                                                                              \
    {                                                                                             \
        "subtasks", KEY_COUNT, PROFILE_FIELD(subtasks), "0", 0, MAX_SUBTASKS, NULL,               \
            "Each task then submits this many more and waits for them, which can deadlock a pool" \
    }

/* Call before any task exists. */
void subtasks_configure(struct job *job);

/* Like task_perform_timed, but also runs the subtasks, which count towards the service time. */
struct task_times subtasks_perform_timed(uint64_t id);

/* Records a rejected task or subtask. Returns false for a subtask, whose parent has been woken.
 * Returns true for a task, whose submitter the caller may need to wake. */
bool subtasks_reject(uint64_t id);

/* Tells the deadlock detector that a task has made progress. Pass 1 when a task begins to wait for
 * subtasks, -1 when it stops waiting, and 0 when a subtask ends. */
void subtasks_note_step(int change_in_waiting);

/* Zero this struct before its first use. */
struct deadlock_detector {
    int64_t steps, still_ns;
};

/* A thread outside the job calls this every interval_ns. If no task has progressed for
 * job_patience_ns, it returns how many tasks are waiting for subtasks. Otherwise it returns 0. A
 * deadlocked pool may never release its submitters, so only ending the process is sure to end the
 * job. */
int subtasks_deadlocked(struct deadlock_detector *detector, const struct workload_params *params,
                        int64_t interval_ns);

/* Returns advice for the user on how to avoid the deadlock with the job's pool. */
const char *subtasks_advice(void);

#endif
