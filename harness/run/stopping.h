/* Which pools go on after the rounds that every pool gets, and for how long. */
#ifndef HARNESS_RUN_STOPPING_H
#define HARNESS_RUN_STOPPING_H

#include "harness/plan/plan.h"
#include "harness/run/pool_state.h"

struct stopping_rule {
    double margin;
    double precision;  /* An interval's half-width, as a share of its middle; 0 if not given. */
    int64_t budget_ns; /* For the whole run; 0 for none. */
    bool strict;       /* The user gave the budget, so it cuts even the first rounds short. */
    bool chosen;       /* The user or the suite gave the budget. */
    int64_t added_ns;  /* How much of the budget was added after the run had finished. */
};

/* Any text may be NULL. */
bool stopping_parse(const char *margin, const char *precision, const char *budget,
                    struct stopping_rule *rule, GError **error);

/* Settles the budget, and each case's rounds and max_rounds. The intervals are widened for every
 * look between those two, so they must be fixed before the run. suite_budget_ns may be 0. */
void stopping_plan(struct stopping_rule *rule, int64_t suite_budget_ns, struct plan *plan);
/* Shortens the horizon until the first rounds leave some of a strict budget for later ones. */
void stopping_fit_horizon(const struct stopping_rule *rule, struct plan *plan);
/* Gives a run that finished after elapsed_ns more time, and its cases the rounds to use it. */
void stopping_extend(struct stopping_rule *rule, int64_t elapsed_ns, int64_t more_ns,
                     struct plan *plan);

/* One long trial often disagrees with the short ones by chance. The next two then overrule it. */
enum { STOPPING_LONG_ROUNDS_TO_AGREE = 3 };

/* The factor on the cost of rounds that matter little, which sends them to the back. */
enum { STOPPING_LEAST_WEIGHT = 8 };

/* Two pools whose comparison needs more rounds. A pool with no rival stands twice. */
struct open_pair {
    const struct case_pool *pools[2];
    bool with_baseline;
    bool is_short;    /* The length of round that it needs. */
    bool awaits_long; /* It is open because of what its long rounds show. */
    bool is_vague;    /* It neither shows a loss, nor rules out a large one as a gate demands. */
    /* The time that would settle it, weighted by how much that matters. The lowest goes first. */
    double cost_ns;
};

/* Of struct open_pair. Each pool is compared with the baseline, and with the pool next to it in
 * order of their figures, which is what a ranking needs. The caller unrefs it. */
GArray *stopping_open_pairs(const struct stopping_rule *rule, const struct plan_case *plan_case,
                            GHashTable *states);

#endif
