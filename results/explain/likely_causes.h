/* Suggests why one pool is slower than another, from the events that it has many more of. */
#ifndef RESULTS_EXPLAIN_LIKELY_CAUSES_H
#define RESULTS_EXPLAIN_LIKELY_CAUSES_H

#include "results/analysis/compared_case.h"

/* The most causes that a table or a figure gives for one pair of pools. */
enum { CAUSES_SHOWN = 3 };

struct cause {
    const char *key;  /* The event's metric, which cause_count takes. */
    const char *verb; /* For example, "takes mainLock". */
    const char *noun; /* For example, "mainLock acquisitions". */
    const struct compared_pool *slower, *faster;
    double weight; /* How many ns of the difference in time the event could explain. */
};

/* The causes (struct cause) that could explain the pair's verdict, the weightiest first. There are
 * none unless the pools are shown to differ in a time. The caller unrefs the array. */
GArray *causes_find(const struct compared_case *each, const struct compared_pool *pool,
                    const struct compared_pool *rival);
/* How often the event happens in one operation of this pool; NAN if that is not known. */
double cause_count(const struct compared_pool *pool, const char *key);
/* Describes up to `most` causes, as in "jdk6 takes mainLock once per rejection, and jdk8 never".
 * Returns "" if there are none. Free the text with g_free. */
char *causes_describe(const struct compared_case *each, const struct compared_pool *pool,
                      const struct compared_pool *rival, guint most);
/* Describes the likely reason why a pool gains little from more of `key`, which is "workers" or
 * "producers". Returns "" if none is found. Free the text with g_free. */
char *causes_describe_limit(const struct compared_pool *large, const struct compared_pool *small,
                            const char *key);

#endif
