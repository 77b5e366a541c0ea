/* Tests one of steal's deques alone. In a whole pool, a thief would seldom take two tasks during
 * one pop. */
#include "pools/designs/steal/ring.h"

#include "pools/tests/explore/explorer.h"

enum { TASKS = 4, THIEVES = 2 };

static void count_run(void *runs)
{
    sim_plain_read(runs, sizeof(int));
    ++*(int *)runs;
}

static void *take_some(void *ring)
{
    struct pool_task task;
    for (int tries = 0; tries < TASKS; tries++)
        if (ring_take(ring, &task))
            task.fn(task.arg);
    return NULL;
}

static void push(struct ring *ring, int *runs)
{
    sim_plain_write(runs, sizeof *runs);
    ring_open_own(ring);
    CHECK(ring_has_room(ring) || ring_make_room(ring));
    ring_push(ring, (struct pool_task){count_run, runs});
    ring_close(ring);
}

/* The owner pushes and pops, with or without the bias, while thieves take. */
static void pop_against_take(const struct explore_case *test G_GNUC_UNUSED)
{
    struct ring ring = {0};
    int runs[TASKS] = {0}, thieves[THIEVES], pushed = 0;
    for (int early = sim_choose(TASKS + 1); pushed < early; pushed++)
        push(&ring, &runs[pushed]);
    if (sim_choose(2))
        bias_take(&ring.bias);
    for (int i = 0; i < THIEVES; i++)
        thieves[i] = sim_thread_start(take_some, &ring);
    for (; pushed < TASKS; pushed++)
        push(&ring, &runs[pushed]);
    for (struct pool_task task; ring_pop(&ring, &task);)
        task.fn(task.arg);
    for (int i = 0; i < THIEVES; i++)
        sim_thread_join(thieves[i]);
    for (int i = 0; i < TASKS; i++)
        if (runs[i] != 1)
            sim_fail("task %d was run %d times", i, runs[i]);
    ring_free(&ring);
}

static const struct subject rings[] = {
    {"steal", NULL, NULL},
    {"weak-ring-publish", NULL, WEAK_ONLY},
    {"weak-ring-pop", NULL, WEAK_ONLY},
    {"no-bias-membarrier", NULL, WEAK_ONLY},
    {"no-bias-signal-fence", NULL, WEAK_ONLY},
    {0},
};

const struct script ring_scripts[] = {
    {"pop-against-take", pop_against_take, rings, NULL, false},
    {0},
};
