/* The hidden commands that poolbench runs in its own child processes. */
#include "harness/catalog/catalog.h"
#include "harness/catalog/task_source.h"
#include "harness/cli/command.h"
#include "harness/process/child.h"
#include "harness/trial/trial.h"

static enum exit_status trial_main(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv,
                                   GError **error)
{
    static struct trial_request request;
    if (!child_receive(&request, sizeof request, error))
        return EXIT_USAGE;
    return trial_run(&request) == 0 ? EXIT_DONE : EXIT_FAILED;
}

static enum exit_status describe_main(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv,
                                      GError **error)
{
    static struct pool_address address;
    if (!child_receive(&address, sizeof address, error))
        return EXIT_USAGE;
    return catalog_describe(&address) == 0 ? EXIT_DONE : EXIT_FAILED;
}

static enum exit_status try_task_main(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv,
                                      GError **error)
{
    static struct task_address address;
    if (!child_receive(&address, sizeof address, error))
        return EXIT_USAGE;
    return task_source_try(&address) == 0 ? EXIT_DONE : EXIT_FAILED;
}

const struct command command_trial = {.name = "trial", .main = trial_main};
const struct command command_describe = {.name = "describe", .main = describe_main};
const struct command command_try_task = {.name = "try-task", .main = try_task_main};
