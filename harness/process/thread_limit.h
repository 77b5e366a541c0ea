/* Says which of the machine's limits refused a child process its threads. */
#ifndef HARNESS_PROCESS_THREAD_LIMIT_H
#define HARNESS_PROCESS_THREAD_LIMIT_H

struct thread_refusal {
    int workers;   /* That the pool had. */
    int own_limit; /* 0 unless poolbench's own limit on threads was the cause. */
};

/* A child reports refusals through a pipe, which drops those that it has no room for: past this
 * many with pages of 4 KB, and later with larger ones. */
enum { THREAD_LIMIT_MOST_COUNTED = 65536 / sizeof(struct thread_refusal) };

/* The reason for a failure: the count, the limit and the cure. Free it with g_free. */
char *thread_limit_explain(struct thread_refusal first, int refusals);

/* Such as "ulimit -v 40000", or NULL if memory is not limited. Free it with g_free. */
char *thread_limit_on_memory(void);

#endif
