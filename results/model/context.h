/* What a result file says of its run, apart from the trials. docs/result-file.md names the keys
 * of each set of facts. */
#ifndef RESULTS_MODEL_CONTEXT_H
#define RESULTS_MODEL_CONTEXT_H

#include "results/model/case.h"

struct planned_case {
    char *name;
    struct case_id id;
    struct traits traits;
    GStrv pools, specs; /* Labels, and what the user typed for each; of the same length. */
    int rounds, max_rounds;
    double time_ns;    /* The length of a long trial. */
    double horizon_ns; /* Equals time_ns, or 0 if a recording sets the length. */
    const char *pin;   /* Interned. */
};

/* What `tune` looked for, and what it found. */
struct tuning_record {
    /* Has workload and confidence, and load_key in a search for the highest load. */
    struct facts search;
    GArray *target;      /* Of struct facts, one for each clause. */
    GArray *candidates;  /* Of struct facts. */
    struct facts winner; /* Empty if there is none. */
    GArray *periods;     /* Of struct facts: the simulated winner in each period of a trace. */
};

struct run_context {
    struct facts host; /* Google Benchmark's own: date, host_name, num_cpus and so on. */
    /* The fields below are empty if another program wrote the file. */
    int format;
    bool unfinished;  /* The run was interrupted, or is still going. */
    struct facts run; /* version, command and seed. */
    struct facts options, build, calibration, machine, fitness;
    struct facts plugins, libraries, traces; /* From a name to a checksum or a version. */
    struct facts warnings;                   /* From a kind to its message. */
    GArray *plan;                            /* Of struct planned_case. */
    struct tuning_record *tuning;            /* NULL unless `tune` wrote the file. */
};

struct run_context *run_context_new(void);
void run_context_free(struct run_context *context);
/* Gives the context an empty record, to be filled. */
struct tuning_record *run_context_add_tuning(struct run_context *context);

#endif
