/* The deadline. This program is its own child, since child_run starts the running executable. */
#include "harness/process/child.h"
#include "harness/tests/program.h"

#include <signal.h>
#include <unistd.h>

static const struct command sleeper = {.name = "sleeper"};

static void test_deadline(void)
{
    child_catch_interrupts();
    unsigned seconds = 600;
    struct child_call call = {&sleeper, &seconds, sizeof seconds, .deadline_ns = 1e8};
    g_autoptr(json_object) late = child_run(&call, NULL);
    g_assert_cmpstr(field_text(late, "status"), ==, "hang");
    assert_contains(field_text(late, "reason"), "100 ms");

    seconds = 0;
    call.deadline_ns = 200e9;
    g_autoptr(json_object) prompt = child_run(&call, NULL);
    g_assert_null(field_text(prompt, "status"));
    g_assert_cmpfloat(field_number(prompt, "slept"), ==, 0);
}

int main(int argc, char **argv)
{
    unsigned seconds;
    if (argc == 2 && strcmp(argv[1], sleeper.name) == 0 &&
        child_receive(&seconds, sizeof seconds, NULL)) {
        json_object *reply = json_object_new_object();
        field_put_count(reply, "slept", seconds - sleep(seconds));
        return child_reply(reply);
    }
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/deadline", test_deadline);
    return g_test_run();
}
