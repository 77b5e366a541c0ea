#include "pools/tests/scenario/rest.h"

#include "pools/sync/thread_group.h"

#include <glib.h>

#define MILLISECOND INT64_C(1000000)

struct napper {
    struct group_thread thread;
    int64_t timeout_ns;
    GString *log; /* Plain memory, so that ThreadSanitizer checks that rest orders it. */
};

static void nap(struct group_thread *thread)
{
    struct napper *napper = (struct napper *)thread;
    int64_t deadline = parker_deadline(napper->timeout_ns);
    g_usleep(5000); /* A slow thread, as on a busy machine, must not count as being at rest. */
    enum wait_result result = parker_park_until(parker_self(), deadline);
    g_string_append_printf(napper->log, "%d%s ", (int)(napper->timeout_ns / MILLISECOND),
                           result == WAIT_DONE ? " woken" : "");
}

static struct parker *start_napper(struct thread_group *threads, int milliseconds, GString *log)
{
    struct napper *napper = platform_alloc(sizeof *napper);
    *napper = (struct napper){{.run = nap}, milliseconds * MILLISECOND, log};
    g_assert_true(thread_group_start(threads, &napper->thread));
    return &napper->thread.parker;
}

static void test_waits(void)
{
    g_autoptr(GString) log = g_string_new(NULL);
    struct thread_group threads = {0};
    struct parker *sleeper = start_napper(&threads, 60000, log);
    start_napper(&threads, 3, log);
    start_napper(&threads, 1, log);
    start_napper(&threads, 2, log);
    rest_await();
    g_assert_cmpstr(log->str, ==, "1 2 3 ");

    parker_unpark(sleeper);
    rest_await();
    g_assert_cmpstr(log->str, ==, "1 2 3 60000 woken ");
    thread_group_join(&threads);
}

static void test_deadlock(void)
{
    if (g_test_subprocess()) {
        parker_park(parker_self());
        return;
    }
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_failed();
    g_test_trap_assert_stderr("*deadlock*");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rest/waits", test_waits);
    g_test_add_func("/rest/deadlock", test_deadlock);
    return g_test_run();
}
