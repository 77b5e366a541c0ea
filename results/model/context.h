/* Holds everything that a result file records about its run, apart from the trials.
 * docs/result-file.md lists the keys of each struct facts. */
#ifndef RESULTS_MODEL_CONTEXT_H
#define RESULTS_MODEL_CONTEXT_H

#include "results/model/case.h"

struct planned_case {
    char *name;
    struct case_id id;
    struct traits traits;
    /* These parallel arrays hold each pool's label, and the spec that the user typed for it. */
    GStrv pools, specs;
    int rounds, max_rounds;
    double time_ns;    /* The length of a long trial. */
    double horizon_ns; /* Equal to time_ns, or 0 if a replayed trace sets the length. */
    const char *pin;   /* The policy for pinning threads. The string is interned. */
};

/* Records what the `tune` command searched for, and what it found. */
struct tuning_record {
    /* Has the keys `workload` and `confidence`. A search for the highest load also has
     * `load_key`. */
    struct facts search;
    /* Each element is a struct facts that describes one clause of the target. */
    GArray *target;
    GArray *candidates;  /* Each element is a struct facts. */
    struct facts winner; /* The list is empty if no candidate won. */
    /* Each element is a struct facts that describes the simulated winner in one period of a
     * trace. */
    GArray *periods;
};

struct run_context {
    /* Holds the keys that Google Benchmark writes: date, host_name, num_cpus and so on. */
    struct facts host;
    /* The fields below are empty if another program wrote the file. */
    int format;
    bool unfinished;  /* The run was interrupted, or is still going. */
    struct facts run; /* Has the keys `version`, `command` and `seed`. */
    struct facts options, build, calibration, machine, fitness;
    /* Each of these maps a name to a checksum or a version. */
    struct facts plugins, libraries, traces;
    struct facts warnings; /* Maps each kind of warning to its message. */
    GArray *plan;          /* Each element is a struct planned_case. */
    /* This is NULL unless the `tune` command wrote the file. */
    struct tuning_record *tuning;
};

struct run_context *run_context_new(void);
void run_context_free(struct run_context *context);
/* Adds an empty tuning record to the context, and returns the record for the caller to fill. */
struct tuning_record *run_context_add_tuning(struct run_context *context);

#endif
