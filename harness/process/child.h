/* Runs a hidden command of this program in a fresh process, with a deadline. The request goes in
 * as bytes and the reply comes back as JSON. */
#ifndef HARNESS_PROCESS_CHILD_H
#define HARNESS_PROCESS_CHILD_H

#include "harness/cli/command.h"
#include "harness/machine/thread_limit.h"

#include <json.h>

/* From now on Ctrl-C and its like do not end the process: child_run and child_interrupted report
 * them. Call it while the process has one thread. */
void child_catch_interrupts(void);
bool child_interrupted(void);

struct child_call {
    const struct command *command;
    const void *request;
    size_t request_size;
    double deadline_ns;
    bool no_stack_cache; /* Stop glibc from reusing thread stacks. */
};

/* The child's reply, or {"status": "hang", "crash" or "limit", "reason"}. NULL if interrupted, or
 * with *error set if no process could be started. A child that was stopped and continued is run
 * again. Nothing that the child started is left running. */
json_object *child_run(const struct child_call *call, GError **error);

/* A reply that reports a failure. */
json_object *child_failure(const char *status, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For the child: ties its life to its parent's and reads the request. */
bool child_receive(void *request, size_t size, GError **error);
/* For any thread of the child. The call then fails as "limit", however the child ends. */
void child_report_refusal(struct thread_refusal refusal);
/* For the child: sends the reply and frees it. */
enum exit_status child_reply(json_object *reply);

#endif
