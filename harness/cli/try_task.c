/* The hidden `try-task` command tries a user's task before any pool runs the task. Only the catalog
 * starts this command. */
#include "harness/catalog/task_source.h"
#include "harness/cli/command.h"
#include "harness/process/child.h"

static enum exit_status try_task_main(int argc, char **argv, GError **error)
{
    (void)argc;
    (void)argv;
    static struct task_address address;
    if (!child_receive(&address, sizeof address, error))
        return EXIT_USAGE;
    return task_source_try(&address) == 0 ? EXIT_DONE : EXIT_FAILED;
}

const struct command command_try_task = {.name = "try-task", .main = try_task_main};
