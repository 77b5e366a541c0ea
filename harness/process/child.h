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
    bool no_stack_cache; /* Stop glibc from reusing thread stacks. */
};

/* Runs a child and returns the body of its reply, which may be empty. *failure is set to the
 * failure that the child reported, or to its hang, crash or refused thread. Returns NULL if
 * interrupted, or with *error set if no child could be run.
 *
 * A child that was stopped and continued is run again. No process that the child started is left
 * running. */
GBytes *child_run(const struct child_call *call, struct failure *failure, GError **error);

/* For the child: ties its life to its parent's and reads the request. */
bool child_receive(void *request, size_t size, GError **error);
/* For any thread of the child: reports that a thread could not be started. The parent's child_run
 * then gives STATUS_LIMIT, however the child ends. */
void child_report_refusal(struct thread_refusal refusal);
/* For the child: sends its one reply. failure may be NULL. Returns the status with which to
 * exit. */
int child_reply(const struct failure *failure, const void *body, size_t size);

#endif
