/* Lists the explorer's cases, and runs a case over a range of seeds. */
#ifndef POOLS_TESTS_EXPLORE_EXPLORER_H
#define POOLS_TESTS_EXPLORE_EXPLORER_H

#include "pools/pool.h"
#include "pools/tests/explore/sim/sim.h"

#include <glib.h>

/* A finding is a failure that a case must produce, because the case has a planted bug. A finding
 * with this prefix must appear under weak memory, and never without it. Any text after the prefix
 * is the start of the expected message. */
#define WEAK_ONLY "under weak memory: "

/* The design that a script runs on. If `name` is in mutants.cmake, that mutation is switched on. */
struct subject {
    const char *name;
    const struct pool_design *design;
    /* The start of the message with which some schedule must fail, or NULL if no schedule may
     * fail. */
    const char *finding;
};

/* The queue that a script runs with. For a script with no queue, it says whether the lock is
 * fair. */
struct flavour {
    const char *name;
    enum pool_queue queue;
    bool fair;
};

/* One script on one subject in one flavour. */
struct explore_case {
    char name[64];
    const struct script *script;
    struct subject subject;
    struct flavour flavour;
};

/* A script's lists of subjects and flavours end with a NULL name. If a list is NULL, the case's
 * name leaves that part out. */
struct script {
    const char *name;
    void (*run)(const struct explore_case *test);
    const struct subject *subjects;
    const struct flavour *flavours;
    bool faults;
};

/* The scripts, by subject. Each list ends with a NULL name. */
extern const struct script executor_scripts[];
extern const struct script admission_scripts[];
extern const struct script shedding_scripts[];
extern const struct script future_scripts[];
extern const struct script sync_scripts[];
extern const struct script steal_scripts[];
extern const struct script ring_scripts[];
extern const struct script steal_future_scripts[];
extern const struct script fork_join_scripts[];
extern const struct script fault_scripts[];
extern const struct script litmus_scripts[];
extern const struct script detector_scripts[];

struct exploration {
    uint64_t schedules;
    uint64_t findings;
    bool passed;
    /* The seed and outcome of the failure, or else of the first finding. The outcome's message is
     * empty if there was neither. */
    uint64_t seed;
    struct sim_outcome outcome;
};

/* Returns a new array of struct explore_case. */
GArray *explorer_cases(void);

struct sim_outcome explorer_run(const struct explore_case *test, uint64_t seed);

/* Runs `schedules` schedules, and stops at the first failure. Runs more if a required finding has
 * not yet appeared. */
struct exploration explorer_explore(const struct explore_case *test, uint64_t first_seed,
                                    uint64_t schedules);

/* Returns the report, with the command that replays a failure or finding. The caller frees it. */
char *explorer_report(const struct explore_case *test, const struct exploration *result,
                      const char *program);

#endif
