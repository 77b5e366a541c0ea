/* Runs a hidden command of this program in a fresh process, with a deadline. Both ends are this
 * program, so the request and the reply travel as bytes. */
#ifndef HARNESS_PROCESS_CHILD_H
#define HARNESS_PROCESS_CHILD_H

#include "harness/process/thread_limit.h"
#include "results/model/status.h"

#include <stdint.h>

/* After this call, SIGINT, SIGTERM and SIGHUP do not end the process; child_run and
 * child_interrupted report them instead. Call it while the process has one thread. */
void child_catch_interrupts(void);
bool child_interrupted(void);

struct child_call {
    const char *command;
    const void *request;
    size_t request_size;
    double deadline_ns;
    bool no_stack_cache; /* If true, glibc does not reuse thread stacks in the child. */
};

/* Runs a child and returns the body of its reply, which may be empty. Sets *failure if the child
 * reported a failure, hung, crashed or could not start a thread. Returns NULL if interrupted. Also
 * returns NULL, and sets *error, if no child could be run.
 *
 * A child that was stopped and continued is run again. No process that the child started is left
 * running. */
GBytes *child_run(const struct child_call *call, struct failure *failure, GError **error);

/* A child calls this to read its request, and to arrange to be killed if its parent dies. */
bool child_receive(void *request, size_t size, GError **error);
/* Any thread of a child may call this to report that a thread could not be started. The parent's
 * child_run then gives STATUS_LIMIT, however the child ends. */
void child_report_refusal(struct thread_refusal refusal);
/* A child calls this to send its one reply. `failure` may be NULL. Returns the child's exit
 * status. */
int child_reply(const struct failure *failure, const void *body, size_t size);

#endif
