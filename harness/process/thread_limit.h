/* Explains which of the machine's limits stopped a child process from starting a thread. */
#ifndef HARNESS_PROCESS_THREAD_LIMIT_H
#define HARNESS_PROCESS_THREAD_LIMIT_H

struct thread_refusal {
    int workers;   /* How many workers the pool had at the time. */
    int own_limit; /* poolbench's own limit on threads if that was the cause; otherwise 0. */
};

/* A child reports refusals through a pipe, and drops those that do not fit. With 4 KB pages the
 * pipe holds this many; with larger pages it holds more. */
enum { THREAD_LIMIT_MOST_COUNTED = 65536 / sizeof(struct thread_refusal) };

/* Returns a message that gives the number of refused threads, the limit that refused them and how
 * to fix it. Free the message with g_free. */
char *thread_limit_explain(struct thread_refusal first, int refusals);

/* Returns the limit on memory, such as "ulimit -v 40000", or NULL if there is none. Free it with
 * g_free. */
char *thread_limit_on_memory(void);

#endif
