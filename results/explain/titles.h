/* Names cases and metrics in plain words. The caller frees each returned text that is not const. */
#ifndef RESULTS_EXPLAIN_TITLES_H
#define RESULTS_EXPLAIN_TITLES_H

#include "results/analysis/analysis.h"

/* Returns a title such as "empty tasks, 2 workers". */
char *title_of_case(const struct result_case *each);
/* The title that a sweep's cases share, without the swept keys. Either key may be NULL. */
char *title_of_sweep(const struct case_id *id, const char *key, const char *other_key);

/* Returns a phrase for one key of the case, such as "with 2 workers". */
char *title_of_setting(const struct compared_case *each, const char *key);

/* A case's title in two parts. The details give the worker count unless it is the usual one. */
struct title {
    const char *preposition; /* This is "on", "at", "in" or "with". */
    char *head;              /* For example, "empty tasks", "35% load" or "rejecting a task". */
    char *details;           /* For example, "2 producers, discard". The text may be empty. */
};

/* `policy` is a rejection policy to name, or NULL. With a NULL analysis, the workers are always
 * named. */
struct title title_in_run(const struct analysis *analysis, const struct compared_case *each,
                          const char *policy);
void title_clear(struct title *title);
/* Returns a phrase that names the case in a sentence, such as "on empty tasks (2 producers)". */
char *title_as_place(const struct analysis *analysis, const struct compared_case *each,
                     const char *policy);

/* The case's metric, for a sentence: "time", "median latency" or "CPU time". */
const char *title_of_metric(const struct compared_case *each);
/* The case's metric, for an axis or a heading: "Time per task". */
const char *title_of_axis(const struct compared_case *each);
/* Returns the topic's heading, such as "Rejection (discard)", "Fork-join" or "CPU". */
char *title_of_topic(const struct ranking *topic);

#endif
