/* Suggests why one pool is slower than another, by finding events that happen far more often in the
 * slower pool. */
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

/* Returns the causes (struct cause) that could explain the verdict on the two pools, by falling
 * weight. The array is empty unless the metric is a time and the pools are shown to differ. The
 * caller unrefs the array. */
GArray *causes_find(const struct compared_case *each, const struct compared_pool *pool,
                    const struct compared_pool *rival);
/* Returns how often the event happens in one operation of this pool, or NAN if unknown. */
double cause_count(const struct compared_pool *pool, const char *key);
/* Describes up to `most` causes, as in "jdk6 takes mainLock once per rejection, and jdk8 never".
 * Returns "" if there are none. Free the text with g_free. */
char *causes_describe(const struct compared_case *each, const struct compared_pool *pool,
                      const struct compared_pool *rival, guint most);
/* Appends "The likely cause: ..." with the first cause from causes_find, if there is one. */
void causes_append_likeliest(GString *text, const struct compared_case *each,
                             const struct compared_pool *pool, const struct compared_pool *rival);
/* Appends the likely reason why a pool gains little from more threads, if one is found. `large` and
 * `small` are the same pool at two values of `key`, which is "workers" or "producers". */
void causes_append_scaling_limit(GString *text, const struct compared_pool *large,
                                 const struct compared_pool *small, const char *key);

#endif
