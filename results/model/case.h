/* A case's identity and the traits of its workload. A result file saves both, so that its reader
 * does not have to know the workloads or parse a case's name. */
#ifndef RESULTS_MODEL_CASE_H
#define RESULTS_MODEL_CASE_H

#include "results/model/facts.h"

struct case_id {
    const char *workload;
    struct facts assignments; /* Text, sorted by key, as the case's name spells it. */
};

/* The question that a case answers, in the order in which the answer shows them. Each workload has
 * one topic, and the analysis may narrow it by the case's keys. */
enum topic {
    TOPIC_NONE,
    TOPIC_OVERHEAD, /* Throughput with tasks so small that only the pool is timed. */
    TOPIC_THROUGHPUT,
    TOPIC_LATENCY,
    TOPIC_OVERLOAD,  /* The case has a deadline, and counts the tasks that meet it. */
    TOPIC_CREATION,  /* The case times the starting and stopping of threads. */
    TOPIC_REJECTION, /* The case has tasks rejected on purpose. */
    TOPIC_FUTURES,
    TOPIC_FORK_JOIN,
    TOPIC_JOIN, /* Fork-join that does nothing but join. */
    TOPIC_CPU,
    TOPIC_MEMORY,
    TOPICS,
};

/* What kind of work a workload is. The strings are static or interned. */
struct traits {
    enum topic topic;
    const char *headline; /* The metric to compare by default. */
    const char *unit;     /* What one operation is, such as "task". */
    bool paced;           /* A schedule, and not the pool, decides when tasks arrive. */
    bool times_tasks;     /* The workload fills the wait, service and latency histograms. */
    bool producers_wait;  /* Each producer waits for its task before it submits the next. */
    bool replays;         /* A recording, and not --time, sets a trial's length. */
};

const char *topic_name(enum topic topic);
/* TOPIC_NONE for a name that this release does not know. */
enum topic topic_named(const char *name);

#endif
