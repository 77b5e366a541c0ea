/* pool_join and pool_for: steal's own, and the stand-in on the JDK designs. */
#include "pools/tests/explore/cases/rig.h"

static bool open_pool(struct rig *rig, const struct explore_case *test, int workers, bool roomy)
{
    rig_init(rig, test, workers, workers);
    rig->config.prestart = sim_choose(2);
    if (roomy || (rig->design == &pool_steal && sim_choose(2)))
        rig->config.capacity = POOL_UNBOUNDED;
    else
        rig->config.reject = sim_choose(POOL_BLOCK + 1);
    if (rig->design == &pool_steal && rig->config.reject == POOL_DISCARD_OLDEST)
        rig->config.reject = POOL_DISCARD;
    /* A JDK worker that times out may leave a queued task to a busy one. */
    if (sim_choose(4) == 0 && (!roomy || rig->design == &pool_steal)) {
        rig->config.keepalive_ns = SIM_TICK;
        rig->config.core_timeout = true;
    }
    return rig_open(rig);
}

struct tree {
    struct pool *pool;
    int leaves, counted;
};

static void count_leaves(void *arg)
{
    struct tree *tree = arg;
    sim_step();
    if (tree->leaves == 1) {
        tree->counted++;
        return;
    }
    int left = 1 + sim_choose(tree->leaves - 1);
    struct tree a = {tree->pool, left, 0}, b = {tree->pool, tree->leaves - left, 0};
    pool_join(tree->pool, count_leaves, &a, count_leaves, &b);
    CHECK(a.counted == a.leaves && b.counted == b.leaves);
    tree->counted += tree->leaves;
}

static void mark_items(void *runs, uint64_t begin, uint64_t end)
{
    sim_step();
    while (begin < end)
        ((int *)runs)[begin++]++;
}

static void *compute(void *arg)
{
    struct rig *rig = arg;
    int size = 2 + sim_choose(7), runs[16] = {0};
    if (sim_choose(2)) {
        count_leaves(&(struct tree){rig->pool, size, 0});
        return NULL;
    }
    size += sim_choose(9);
    pool_for(rig->pool, size, 1 + sim_choose(2), mark_items, runs);
    for (int i = 0; i < (int)G_N_ELEMENTS(runs); i++)
        CHECK(runs[i] == (i < size));
    return NULL;
}

/* Computations take no simulated time, so steal forecasts that the second one will be brief. */
static void compute_in_task(struct job *job)
{
    for (int left = 1 + sim_choose(2); left > 0; left--)
        compute(job->rig);
}

/* Runs computations from tasks and from outside threads at once, perhaps during a shutdown. */
static void computations(const struct explore_case *test)
{
    struct rig rig;
    if (!open_pool(&rig, test, 1 + sim_choose(3), false))
        return;
    for (int left = 1 + sim_choose(3); left > 0; left--) {
        if (sim_choose(2))
            rig_execute(&rig, compute_in_task);
        else
            rig_spawn(&rig, compute);
    }
    if (sim_choose(3) == 0) {
        for (int steps = sim_choose(100); steps > 0; steps--)
            sim_step();
        rig_stop(&rig);
    }
    rig_destroy(&rig);
}

/* Each of `left` leaves waits for all the others, so each needs a thread of its own. */
struct barrier {
    struct pool *pool;
    atomic_uint left;
};

struct party {
    struct barrier *barrier;
    int size;
};

static void meet(void *arg)
{
    struct party *party = arg;
    struct barrier *barrier = party->barrier;
    if (sim_choose(4) == 0)
        sim_sleep(SIM_TICK); /* Let the other threads fall asleep before the next join. */
    if (party->size > 1) {
        int left = 1 + sim_choose(party->size - 1);
        pool_join(barrier->pool, meet, &(struct party){barrier, left}, meet,
                  &(struct party){barrier, party->size - left});
        return;
    }
    atomic_fetch_sub(&barrier->left, 1);
    for (unsigned left; (left = atomic_load(&barrier->left)) > 0;)
        platform_futex_wait(&barrier->left, left, FOREVER);
    platform_futex_wake(&barrier->left);
}

static void do_nothing(void *unused)
{
    (void)unused;
    sim_step();
}

/* Two pieces of a loop wait for each other, even if they are in the same run. With three, each
 * might not get a thread, because a joiner that waits for a blocked half is blocked too. */
struct meeting_loop {
    struct barrier barrier;
    uint64_t first, second;
};

static void meet_in_piece(void *arg, uint64_t begin, uint64_t end)
{
    struct meeting_loop *loop = arg;
    (void)end;
    if (begin == loop->first || begin == loop->second)
        meet(&(struct party){&loop->barrier, 1});
}

/* In steal, a thread that only waits for a stolen half must help too. */
static void use_every_worker(struct rig *rig)
{
    for (int rounds = 1 + sim_choose(2); rounds > 0; rounds--) {
        struct barrier barrier = {rig->pool, rig->config.max};
        struct party all = {&barrier, rig->config.max};
        int first = sim_choose(8);
        if (sim_choose(3) == 0)
            pool_for(rig->pool, 12, 1, meet_in_piece,
                     &(struct meeting_loop){{rig->pool, 2}, first, first + 1 + sim_choose(4)});
        else if (rig->design == &pool_steal && sim_choose(2))
            pool_join(rig->pool, do_nothing, NULL, meet, &all);
        else
            meet(&all);
    }
}

static void use_every_worker_in_task(struct job *job)
{
    use_every_worker(job->rig);
}

/* A half that waits behind a blocked one shows as a deadlock. */
static void blocked_halves(const struct explore_case *test)
{
    struct rig rig;
    open_pool(&rig, test, 2 + sim_choose(3), true);
    if (sim_choose(2))
        sim_await_rest();
    if (sim_choose(2))
        rig_execute(&rig, use_every_worker_in_task);
    else
        use_every_worker(&rig);
    /* steal goes on sharing halves after a shutdown. */
    if (rig.design != &pool_steal || sim_choose(2))
        sim_await_rest();
    rig_destroy(&rig);
}

static const struct subject executors[] = {
    {"jdk6", &pool_jdk6, NULL}, {"jdk8", &pool_jdk8, NULL}, {"steal", &pool_steal, NULL}, {0}};

static const struct subject mutants[] = {
    {"weak-join-push", &pool_steal, WEAK_ONLY},
    {"no-join-membarrier", &pool_steal, WEAK_ONLY},
    {0},
};

const struct script fork_join_scripts[] = {
    {"joins", computations, executors, NULL, false},
    {"joins", computations, mutants, NULL, false},
    {"blocked-halves", blocked_halves, executors, NULL, false},
    {"join-faults", computations, executors, NULL, true},
    {0},
};
