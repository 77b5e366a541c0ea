/* A target, such as latency_p99_ns<50ms,tasks_rejected=0, and how to judge one trial against it. */
#ifndef HARNESS_SIMULATE_TARGET_H
#define HARNESS_SIMULATE_TARGET_H

#include "results/model/facts.h"
#include "results/model/setup.h"

#include <stdbool.h>

enum { TARGET_MAX_CLAUSES = 12, TARGET_NAME_BYTES = 96 };

enum target_relation { TARGET_BELOW, TARGET_AT_MOST, TARGET_EQUAL, TARGET_AT_LEAST, TARGET_ABOVE };
/* Holds the sign of each enum target_relation, and ends with NULL. */
extern const char *const target_relations[];

struct clause {
    char metric[TARGET_NAME_BYTES];
    enum target_relation relation;
    double limit;
    bool is_share; /* The limit is a share of the tasks, as in tasks_rejected<1%. */
    bool implied;  /* The user did not write this clause. */
};

struct target {
    int count;
    struct clause clauses[TARGET_MAX_CLAUSES + 1]; /* One extra, for tasks_rejected=0. */
};

bool clause_holds(const struct clause *clause, double value);
/* Whether the clause allows no slack, like tasks_rejected=0. One trial can refute such a clause. */
bool clause_is_absolute(const struct clause *clause);
/* Whether the clause asks for a share of the tasks to be on time. */
bool clause_is_on_time(const struct clause *clause);
/* Returns the share of the limit that the value leaves unused, which is negative past the limit.
 * Returns NAN for an absolute clause, and for a share of tasks on time. */
double clause_margin(const struct clause *clause, double value);
/* clause_text returns text such as "latency_p99_ns < 50.0 ms". clause_format formats a value in the
 * clause's unit. Free either result with g_free. */
char *clause_text(const struct clause *clause);
char *clause_format(const struct clause *clause, double value);

/* Returns the highest percentile that the target names, or 0. A share of 99% on time counts as p99,
 * because both are decided by the slowest 1% of the tasks. */
double target_percentile(const struct target *target);
/* Returns how many tasks a trial needs so that ten are slower than target_percentile. Returns 0 if
 * the target has no percentile. */
double target_least_tasks(const struct target *target);
bool target_forbids_rejections(const struct target *target);
/* Whether a clause depends on the deadline, so that a rejected task counts against the pool. */
bool target_counts_lateness(const struct target *target);

/* What one trial showed. */
struct reading {
    double values[TARGET_MAX_CLAUSES + 1]; /* A clause whose metric is missing has NAN. */
    /* For a clause on latency, the same statistic of the service time, which leaves out the wait.
     * Other clauses have NAN. Only a measured trial sets these. */
    double without_wait[TARGET_MAX_CLAUSES + 1];
    double threads, cpu_ns; /* Peak threads, and CPU time per task. */
    double completed, rejected_share;
    /* If a percentile had too few samples: how many it had, and how many it needs. Otherwise 0. */
    double samples, samples_needed;
    /* The accepted work divided by what the threads can do, or 0 if the workload has no rate. */
    double utilisation;
    bool backlog_grew; /* The queue kept growing, so latency depends on the trial's length. */
};

/* `most_threads` caps the thread count, since the process may have threads besides the pool's. */
struct reading target_read(const struct target *target, const struct facts *figures,
                           const struct setup *setup, int most_threads);

/* Returns true if every clause holds and the pool kept up with its load. */
bool target_is_met(const struct target *target, const struct reading *reading);
/* Measures how far the reading is from the target, as the largest ratio of a clause's value to its
 * limit. The result is at most 1 if the target is met. For tasks_on_time, the ratio is of the
 * shares of tasks that are not on time. */
double target_distance(const struct target *target, const struct reading *reading);

#endif
