/* --precision and --budget: which cases get more rounds than their first. */
#ifndef HARNESS_RUN_STOPPING_H
#define HARNESS_RUN_STOPPING_H

#include "harness/plan/plan.h"
#include "harness/run/pool_state.h"

/* 0 stands for "not given". */
struct stopping_rule {
    double precision; /* An interval's half-width, as a share of its middle. */
    int64_t budget_ns;
};

/* Either text may be NULL. */
bool stopping_parse(const char *precision, const char *budget, struct stopping_rule *rule,
                    GError **error);

/* Sets each case's max_rounds. The intervals are widened for every look up to then, so it must be
 * fixed before the run. */
void stopping_set_horizons(const struct stopping_rule *rule, struct plan *plan);

/* Whether every verdict of the case is decided, and every interval as narrow as asked. */
bool stopping_is_met(const struct stopping_rule *rule, const struct plan_case *plan_case,
                     GHashTable *states);

#endif
