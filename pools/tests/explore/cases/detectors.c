/* A planted bug for each thing that the simulated machine claims to detect or to provoke. */
#include "pools/sync/lock.h"
#include "pools/tests/explore/explorer.h"

static void *lock_forwards(void *arg)
{
    struct lock *locks = arg;
    lock_acquire(&locks[0]);
    lock_acquire(&locks[1]);
    lock_release(&locks[1]);
    lock_release(&locks[0]);
    return NULL;
}

static void lock_in_both_orders(const struct explore_case *test G_GNUC_UNUSED)
{
    struct lock locks[2] = {0};
    int thread = sim_thread_start(lock_forwards, locks);
    lock_acquire(&locks[1]);
    lock_acquire(&locks[0]);
    lock_release(&locks[0]);
    lock_release(&locks[1]);
    sim_thread_join(thread);
}

/* Spins only in a few schedules, because the explorer takes many steps to detect a livelock. */
static void spin_forever(const struct explore_case *test G_GNUC_UNUSED)
{
    atomic_bool done = sim_choose(256) != 0;
    while (!atomic_load(&done))
        platform_pause();
}

static void leak_block(const struct explore_case *test G_GNUC_UNUSED)
{
    platform_alloc(1);
}

static void *do_nothing(void *arg)
{
    return arg;
}

static void leak_thread(const struct explore_case *test G_GNUC_UNUSED)
{
    sim_thread_start(do_nothing, NULL);
}

static void *freed_block(void)
{
    void *block = platform_alloc(sizeof(void *));
    platform_free(block);
    return block;
}

static void load_freed(const struct explore_case *test G_GNUC_UNUSED)
{
    atomic_load((atomic_int *)freed_block());
}

static void write_freed(const struct explore_case *test G_GNUC_UNUSED)
{
    *(int *)freed_block() = 0;
}

static void follow_freed(const struct explore_case *test G_GNUC_UNUSED)
{
    **(volatile char **)freed_block() = 0;
}

static void trust_weak_exchange(const struct explore_case *test G_GNUC_UNUSED)
{
    atomic_int word = 0;
    int seen = 0;
    if (!atomic_compare_exchange_weak(&word, &seen, 1))
        sim_fail("a weak exchange failed");
}

static void *wait_once(void *word)
{
    platform_futex_wait(word, 0, FOREVER);
    if (atomic_load((atomic_uint *)word) == 0)
        sim_fail("a wait ended early");
    return NULL;
}

static void trust_wake_up(const struct explore_case *test G_GNUC_UNUSED)
{
    atomic_uint word = 0;
    int thread = sim_thread_start(wait_once, &word);
    atomic_store(&word, 1);
    platform_futex_wake(&word);
    sim_thread_join(thread);
}

struct message {
    atomic_bool sent;
    int payload;
};

static void *send_relaxed(void *arg)
{
    struct message *message = arg;
    sim_plain_write(&message->payload, sizeof message->payload);
    atomic_store_explicit(&message->sent, true, memory_order_relaxed);
    return NULL;
}

static void publish_without_release(const struct explore_case *test G_GNUC_UNUSED)
{
    struct message message = {0};
    int thread = sim_thread_start(send_relaxed, &message);
    if (atomic_load(&message.sent))
        sim_plain_read(&message.payload, sizeof message.payload);
    sim_thread_join(thread);
}

#define PLANTED(name, run, finding)                                                       \
    {                                                                                     \
        "planted", run, (const struct subject[]){{name, NULL, finding}, {0}}, NULL, false \
    }

const struct script detector_scripts[] = {
    PLANTED("deadlock", lock_in_both_orders, "deadlock"),
    PLANTED("livelock", spin_forever, "livelock"),
    PLANTED("leak", leak_block, "leak of a block"),
    PLANTED("thread-leak", leak_thread, "leak of a thread"),
    PLANTED("use-after-free", load_freed, "use after free"),
    PLANTED("write-after-free", write_freed, "write after free"),
    PLANTED("freed-pointer", follow_freed, "crash"),
    PLANTED("weak-exchange", trust_weak_exchange, "a weak exchange failed"),
    PLANTED("data-race", publish_without_release, WEAK_ONLY "data race"),
    PLANTED("spurious-wake", trust_wake_up, "a wait ended early"),
    {0},
};
