/* A case's identity and the traits of its workload. A result file saves both, so that its reader
 * does not have to know the workloads or parse a case's name. */
#ifndef RESULTS_MODEL_CASE_H
#define RESULTS_MODEL_CASE_H

#include "results/model/facts.h"

struct case_id {
    const char *workload;
    /* The case's KEY=VALUE pairs, sorted by key. Each value is text, spelled as in the case's
     * name. */
    struct facts assignments;
};

/* A topic is the question that a case answers. Results are shown in the order of this enum. Each
 * workload has one topic, but the analysis may choose a more specific topic from a case's keys. */
enum topic {
    TOPIC_NONE,
    /* The case measures throughput with tasks so small that only the pool is timed. */
    TOPIC_OVERHEAD,
    TOPIC_THROUGHPUT,
    TOPIC_LATENCY,
    TOPIC_OVERLOAD,  /* The case has a deadline, and counts the tasks that meet it. */
    TOPIC_CREATION,  /* The case times the starting and stopping of threads. */
    TOPIC_REJECTION, /* The case makes the pool reject tasks on purpose. */
    TOPIC_FUTURES,
    TOPIC_FORK_JOIN,
    TOPIC_JOIN, /* The case is a fork-join computation that does no work apart from its joins. */
    TOPIC_CPU,
    TOPIC_MEMORY,
    TOPICS,
};

/* Describes a workload for the code that analyses its results. The strings are static or
 * interned. */
struct traits {
    enum topic topic;
    const char *headline; /* The metric to compare by default. */
    const char *unit;     /* Names one timed operation, such as "task". */
    bool paced;           /* Tasks arrive on a schedule, however fast the pool runs them. */
    bool times_tasks;     /* The workload fills the wait, service and latency histograms. */
    bool producers_wait;  /* Each producer waits for its task before it submits the next. */
    /* The workload replays a recording, which sets a trial's length in place of --time. */
    bool replays;
};

const char *topic_name(enum topic topic);
/* Returns TOPIC_NONE for a name that this release does not know. */
enum topic topic_named(const char *name);

#endif
