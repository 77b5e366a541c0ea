/* The deadline. This program is its own child, since child_run starts the running executable. */
#include "harness/process/child.h"
#include "harness/tests/program.h"

#include <signal.h>
#include <unistd.h>

static void test_deadline(void)
{
    child_catch_interrupts();
    unsigned seconds = 600;
    struct child_call call = {"sleeper", &seconds, sizeof seconds, .deadline_ns = 1e8};
    struct failure failure = {0};
    g_autoptr(GBytes) late = child_run(&call, &failure, NULL);
    g_assert_nonnull(late);
    g_assert_cmpint(failure.status, ==, STATUS_HANG);
    assert_contains(failure.reason, "100 ms");
    failure_clear(&failure);

    seconds = 0;
    call.deadline_ns = 200e9;
    g_autoptr(GBytes) prompt = child_run(&call, &failure, NULL);
    g_assert_cmpint(failure.status, ==, STATUS_OK);
    g_assert_cmpmem(g_bytes_get_data(prompt, NULL), (int)g_bytes_get_size(prompt), "awake", 5);
}

int main(int argc, char **argv)
{
    unsigned seconds;
    if (argc == 2 && strcmp(argv[1], "sleeper") == 0 &&
        child_receive(&seconds, sizeof seconds, NULL)) {
        sleep(seconds);
        return child_reply(NULL, "awake", 5);
    }
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/deadline", test_deadline);
    return g_test_run();
}
