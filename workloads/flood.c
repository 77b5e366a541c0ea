#include "workloads/task.h"
#include "workloads/throttle.h"

static const struct key keys[] = {
    {"backlog", KEY_COUNT, WORKLOAD_FIELD(backlog), "4096", 1, 1 << 24, NULL,
     "The most tasks that are outstanding at once"},
    {0},
};

static double run(struct job *job, int64_t tasks)
{
    return throttle_run(job, (struct throttle_load){.task = task_untimed(),
                                                    .submissions = tasks,
                                                    .tasks_each = 1,
                                                    .limit = job->setting.params.backlog});
}

const struct workload workload_flood = {
    .name = "flood",
    .summary = "Throughput: submit as fast as possible",
    .operation = "time per completed task",
    .keys = keys,
    .set_up = job_create_pool,
    .run = run,
    .tear_down = job_destroy_pool,
};
