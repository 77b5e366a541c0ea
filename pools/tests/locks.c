#include "pools/sync/lock.h"
#include "pools/tests/support.h"

enum { THREADS = 4, ROUNDS = 2000 };

struct shared {
    struct reentrant_lock lock;
    struct condition condition;
    int total;
};

static void *add_under_lock(void *arg)
{
    struct shared *shared = arg;
    for (int i = 0; i < ROUNDS; i++) {
        reentrant_acquire(&shared->lock);
        g_assert_true(reentrant_try(&shared->lock));
        if (i % 50 == 0)
            reentrant_await(&shared->condition, &shared->lock, parker_deadline(i * 10));
        int total = shared->total;
        reentrant_release(&shared->lock);
        if (i % 100 == 0)
            g_usleep(1);
        shared->total = total + 1;
        condition_signal(&shared->condition, &shared->lock.lock);
        reentrant_release(&shared->lock);
    }
    return NULL;
}

static void test_exclusion(const void *fair)
{
    struct shared shared = {.lock.lock.fair = fair != NULL};
    run_threads(THREADS, add_under_lock, &shared);
    g_assert_cmpint(shared.total, ==, THREADS * ROUNDS);
    g_assert_cmpuint(shared.lock.lock.word, ==, 0);
}

struct contender {
    struct shared *shared;
    pthread_t thread;
    struct parker parker;
    int turn;
};

static void *take_turn(void *arg)
{
    struct contender *contender = arg;
    parker_adopt(&contender->parker);
    reentrant_acquire(&contender->shared->lock);
    contender->turn = contender->shared->total++;
    reentrant_release(&contender->shared->lock);
    return NULL;
}

static void test_order(const void *fair)
{
    struct shared shared = {.lock.lock.fair = fair != NULL};
    struct contender contenders[THREADS] = {0};
    reentrant_acquire(&shared.lock);
    for (int i = 0; i < THREADS; i++) {
        contenders[i].shared = &shared;
        contenders[i].thread = start_thread(take_turn, &contenders[i]);
        WAIT_UNTIL(contenders[i].parker.word & PARKER_ASLEEP);
    }
    reentrant_release(&shared.lock);
    reentrant_acquire(&shared.lock);
    if (fair)
        g_assert_cmpint(shared.total, ==, THREADS);
    reentrant_release(&shared.lock);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(contenders[i].thread, NULL);
        g_assert_cmpint(contenders[i].turn, ==, i);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_case("barging", "exclusion", NULL, test_exclusion);
    add_case("barging", "order", NULL, test_order);
    add_case("fair", "exclusion", "fair", test_exclusion);
    add_case("fair", "order", "fair", test_order);
    return g_test_run();
}
