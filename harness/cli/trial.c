/* The hidden `trial` command runs one trial in a child process. Only `run` and `tune` start it. */
#include "harness/trial/trial.h"
#include "harness/cli/command.h"
#include "harness/process/child.h"

static enum exit_status trial_main(int argc, char **argv, GError **error)
{
    (void)argc;
    (void)argv;
    static struct trial_request request;
    if (!child_receive(&request, sizeof request, error))
        return EXIT_USAGE;
    return trial_run(&request) == 0 ? EXIT_DONE : EXIT_FAILED;
}

const struct command command_trial = {.name = "trial", .main = trial_main};
