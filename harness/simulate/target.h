/* A target, such as latency_p99_ns<50ms,tasks_rejected=0, and how to judge one trial against it. */
#ifndef HARNESS_SIMULATE_TARGET_H
#define HARNESS_SIMULATE_TARGET_H

#include "results/model/facts.h"
#include "results/model/setup.h"

#include <stdbool.h>

enum { TARGET_MAX_CLAUSES = 12, TARGET_NAME_BYTES = 96 };

enum target_relation { TARGET_BELOW, TARGET_AT_MOST, TARGET_EQUAL, TARGET_AT_LEAST, TARGET_ABOVE };
/* The sign of each enum target_relation. Ends with NULL. */
extern const char *const target_relations[];

struct clause {
    char metric[TARGET_NAME_BYTES];
    enum target_relation relation;
    double limit;
    bool is_share; /* The limit is a fraction of the metric's divisor. */
    bool implied;  /* The user did not write it. */
};

struct target {
    int count;
    struct clause clauses[TARGET_MAX_CLAUSES + 1]; /* One more, for the implied clause. */
};

bool clause_holds(const struct clause *clause, double value);
/* Whether the clause allows no slack, like tasks_rejected=0. One trial can refute such a clause. */
bool clause_is_absolute(const struct clause *clause);
/* The share of the limit that the value leaves unused; negative if it is past the limit. NAN for
 * an absolute clause. */
double clause_margin(const struct clause *clause, double value);
/* The first gives text such as "latency_p99_ns < 50.0 ms"; the second formats a value in the
 * clause's unit. Free both with g_free. */
char *clause_text(const struct clause *clause);
char *clause_format(const struct clause *clause, double value);

/* The highest percentile that the target names; 0 if none. */
double target_percentile(const struct target *target);
/* The fewest tasks that leave ten beyond that percentile; 0 if it names none. */
double target_least_tasks(const struct target *target);
bool target_forbids_rejections(const struct target *target);

/* What one trial showed. */
struct reading {
    double values[TARGET_MAX_CLAUSES + 1]; /* For each clause; NAN if the row lacks its metric. */
    double threads, cpu_ns;                /* Peak threads, and CPU time per task. */
    double completed, rejected_share;
    /* If a percentile had too few samples, the number it had and the number it needs. Otherwise
     * 0. */
    double samples, samples_needed;
    /* The accepted work as a share of what the threads can do; 0 if not paced. */
    double utilisation;
    bool backlog_grew; /* If so, the latency depends on how long the trial ran. */
};

/* `most_threads` caps the thread count, since the process may have threads besides the pool's. */
struct reading target_read(const struct target *target, const struct facts *figures,
                           const struct setup *setup, int most_threads);

/* Every clause holds, and the pool kept up with its load. */
bool target_is_met(const struct target *target, const struct reading *reading);
/* The worst clause's value, as a multiple of its limit: under 1 if the target is met. */
double target_distance(const struct target *target, const struct reading *reading);

#endif
