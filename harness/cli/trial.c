/* The process of one trial. Only `run` starts it. */
#include "harness/trial/trial.h"
#include "harness/process/child.h"

static enum exit_status trial_main(int argc, char **argv, GError **error)
{
    (void)argc;
    (void)argv;
    static struct trial_request request;
    if (!child_receive(&request, sizeof request, error))
        return EXIT_USAGE;
    return child_reply(trial_run(&request));
}

const struct command command_trial = {.name = "trial", .main = trial_main};
