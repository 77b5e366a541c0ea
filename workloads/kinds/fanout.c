/* Runs binary trees of tasks. Producers submit only the roots; every other task is submitted by its
 * parent. */
#include "workloads/runtime/backlog.h"

/* A task's id holds the tree's number in the bits below NODE_SHIFT, and the node's number in the
 * bits above. The root is node 0, and the children of node n are 2n + 1 and 2n + 2. */
enum { NODE_SHIFT = 40, TREES_IN_FLIGHT = 4 };

static const struct key keys[] = {
    {"depth", KEY_COUNT, PROFILE_FIELD(tree_depth), "10", 0, 22, NULL,
     "Levels below the root; a tree has 2^(depth+1) - 1 tasks"},
    {0},
};

/* This is set before any task exists, so tasks read it without a lock. */
static struct job *current;

static int64_t tree_size(int depth)
{
    return (INT64_C(2) << depth) - 1;
}

static int levels_below(uint64_t id)
{
    return current->setting.params.profile.tree_depth -
           (63 - __builtin_clzll((id >> NODE_SHIFT) + 1));
}

static uint64_t task_number(uint64_t id)
{
    uint64_t tree = id % (UINT64_C(1) << NODE_SHIFT) - current->first_id;
    int64_t size = tree_size(current->setting.params.profile.tree_depth);
    return current->first_id + tree * size + (id >> NODE_SHIFT);
}

static void reject_subtree(uint64_t id)
{
    ledger_reject(id, tree_size(levels_below(id)) - 1);
}

static void node(void *arg)
{
    uint64_t id = (uintptr_t)arg;
    task_perform(id);
    if (levels_below(id) > 0)
        for (uint64_t child = 1; child <= 2; child++)
            job_submit_from_task(current, node, id + (((id >> NODE_SHIFT) + child) << NODE_SHIFT));
    ledger_complete(id);
}

static struct workload_length length(const struct workload_setting *setting)
{
    /* A tree has little parallelism near its root. Run enough tasks that this slow start does not
     * affect the result. */
    enum { WAVES = 16 };
    int64_t trees = tree_size(setting->params.profile.tree_depth) * setting->params.producers;
    int64_t least = WAVES * workload_full_load(setting);
    return (struct workload_length){.unit = (least + trees - 1) / trees * trees};
}

static void set_up(struct job *job)
{
    current = job;
    job->on_rejection = reject_subtree;
    job->task_number = task_number;
    job_create_pool(job);
}

static double run(struct job *job, int64_t tasks)
{
    /* Keep several trees in flight, or the pool would stand idle while a producer wakes to submit
     * the next root. */
    int64_t size = tree_size(job->setting.params.profile.tree_depth);
    int64_t trees = MAX(TREES_IN_FLIGHT, job->setting.params.producers);
    return backlog_run(job, (struct backlog_load){
                                .task = node,
                                .submissions = tasks / size,
                                .tasks_each = size,
                                .limit = MAX(trees * size, backlog_default(&job->setting.params))});
}

const struct workload workload_fanout = {
    .name = "fanout",
    .summary = "Tasks that each submit two more",
    .operation = "time per task",
    .traits = {.topic = TOPIC_THROUGHPUT},
    .keys = keys,
    .tasks_submit = true,
    .length = length,
    .set_up = set_up,
    .run = run,
    .tear_down = job_destroy_pool,
};
