/* A section describes one experiment. It comes from a suite file or from the command line. */
#ifndef HARNESS_PLAN_SECTION_H
#define HARNESS_PLAN_SECTION_H

#include "harness/plan/resolve.h"
#include "results/model/status.h"

enum { MAX_POOLS = 64, MAX_ROUNDS = 100000 };

/* A failure that the suite expects from one pool. */
struct expectation {
    char *label;
    enum trial_status status;
    char *place;
};

/* An empty array, 0 or NULL stands for "not given". */
struct section {
    GPtrArray *pools;        /* Each element is a struct resolved_pool. */
    GPtrArray *workloads;    /* Each element is a struct resolved_workload. */
    GPtrArray *sweeps;       /* Each element is a struct resolved_sweep. */
    GPtrArray *expectations; /* Each element is a struct expectation. */
    int rounds;
    int64_t time_ns, horizon_ns;
    int64_t budget_ns; /* Only the [suite] section may set a budget. */
    bool explain, timeline;
    char *pin;
    char *pin_place;
};

enum section_key {
    SECTION_POOL,
    SECTION_WORKLOAD,
    SECTION_SWEEP,
    SECTION_ROUNDS,
    SECTION_TIME,
    SECTION_HORIZON,
    SECTION_PIN,
    SECTION_EXPECT,
    SECTION_BUDGET,
    SECTION_EXPLAIN,
    SECTION_TIMELINE,
};

/* Indexed by enum section_key. A key that section_add parses in its own way has only a name. */
extern const struct key section_keys[];

struct section *section_new(void);
void section_free(void *section);

/* Adds one pool, workload, sweep or expectation, or sets one of the other keys. */
bool section_add(struct section *section, enum section_key key, const char *text,
                 struct sweep_rules rules, const char *place, GError **error);

/* Adds a sweep without checking it, and takes ownership. Use this for sweeps that the program
 * itself made. */
void section_take_sweep(struct section *section, struct sweep *sweep, const char *place);

#define expectation_at(section, i) ((struct expectation *)(section)->expectations->pdata[i])

/* Returns NULL if the section does not sweep that key. */
const struct resolved_sweep *section_sweep(const struct section *section, const char *key);
/* Returns NULL if the section expects no failure of that pool. */
const struct expectation *section_expectation(const struct section *section, const char *label);

#endif
