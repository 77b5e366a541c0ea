/* The cases, and running one over a range of seeds. */
#ifndef POOLS_TESTS_EXPLORE_EXPLORER_H
#define POOLS_TESTS_EXPLORE_EXPLORER_H

#include "pools/pool.h"
#include "pools/tests/explore/sim/sim.h"

#include <glib.h>

/* A finding that starts with this must appear under weak memory and never without it. The rest of
 * the finding, which may be empty, is the start of the message. */
#define WEAK_ONLY "under weak memory: "

/* A design to run a script on. A name from mutants.cmake also switches that mutation on. */
struct subject {
    const char *name;
    const struct pool_design *design;
    /* NULL if no schedule may fail. Otherwise some must, with a message that starts like this. */
    const char *finding;
};

/* A queue to run it with; or for a script with no queue, whether its lock is fair. */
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

/* Both lists end with a NULL name. NULL for a list leaves that part out of the case's name. */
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
    /* The failure, or else the first finding. No message if there was neither. */
    uint64_t seed;
    struct sim_outcome outcome;
};

/* A new array of struct explore_case. */
GArray *explorer_cases(void);

struct sim_outcome explorer_run(const struct explore_case *test, uint64_t seed);

/* Stops at a failure. Goes on past that many schedules while a required finding is missing. */
struct exploration explorer_explore(const struct explore_case *test, uint64_t first_seed,
                                    uint64_t schedules);

/* The lines for the user, with the command that replays a failure or finding. Caller frees. */
char *explorer_report(const struct explore_case *test, const struct exploration *result,
                      const char *program);

#endif
