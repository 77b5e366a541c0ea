/* Decides which pools get extra rounds after the first rounds, and when they stop. */
#ifndef HARNESS_RUN_STOPPING_H
#define HARNESS_RUN_STOPPING_H

#include "harness/plan/plan.h"
#include "harness/run/pool_state.h"

struct stopping_rule {
    double margin;
    /* The wanted half-width of an interval, as a share of its midpoint; 0 if not given. */
    double precision;
    int64_t budget_ns;     /* The time limit for the whole run, or 0 for no limit. */
    bool budget_from_user; /* --budget was given. It cuts even the first rounds short. */
    bool budget_given;     /* --budget or the suite gave the budget. */
    int64_t added_ns;      /* How much of the budget was added after the run had finished. */
};

/* Parses the three options into *rule. An option that was not given is NULL. */
bool stopping_parse(const char *margin, const char *precision, const char *budget,
                    struct stopping_rule *rule, GError **error);

/* Sets the budget, and each case's rounds and max_rounds. The run tests for a verdict after every
 * round between those two counts, and the intervals are widened to allow for that many tests. So
 * the counts must be fixed before the run. suite_budget_ns may be 0. */
void stopping_plan(struct stopping_rule *rule, int64_t suite_budget_ns, struct plan *plan);
/* If the user gave the budget, shortens the horizon until the first rounds leave time for extra
 * rounds. */
void stopping_fit_horizon(const struct stopping_rule *rule, struct plan *plan);
/* Adds more_ns to the budget of a run that finished after elapsed_ns, and raises each case's
 * max_rounds to match. */
void stopping_extend(struct stopping_rule *rule, int64_t elapsed_ns, int64_t more_ns,
                     struct plan *plan);

/* One long trial often disagrees with the short trials by chance. With three long trials, the other
 * two can outvote it. */
enum { STOPPING_LONG_ROUNDS_TO_AGREE = 3 };

/* The cost of unimportant rounds is multiplied by this, so that they run last. */
enum { STOPPING_LEAST_WEIGHT = 8 };

/* Two pools whose comparison needs more rounds. A pool with no rival is paired with itself. */
struct open_pair {
    const struct case_pool *pools[2];
    bool with_baseline;
    bool is_short;    /* The pair needs a short round, not a long one. */
    bool awaits_long; /* Only more long rounds can decide the pair. */
    /* The interval neither shows that the pool is worse nor rules out a large loss, so `compare
     * --fail-on` could not judge the pair. */
    bool is_vague;
    /* The estimated time to decide the comparison, scaled up if the comparison matters little. The
     * pair with the lowest cost runs first. */
    double cost_ns;
};

/* Returns an array of struct open_pair, which the caller unrefs. Each pool is compared with the
 * baseline and, for the ranking, with its neighbour in the order of their medians. */
GArray *stopping_open_pairs(const struct stopping_rule *rule, const struct plan_case *plan_case,
                            GHashTable *states);

#endif
