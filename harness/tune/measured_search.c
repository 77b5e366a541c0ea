#include "harness/tune/measured_search.h"

#include "harness/tune/measurement.h"
#include "harness/tune/search_record.h"

#include <math.h>

/* The file's plan says what the search did. A reader would take a case that it had no need of for
 * an interrupted run's, and `compare` must allow for a stop after any round. */
static void amend_plan(const struct tuning *tuning, GArray *plan)
{
    g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < tuning->pools.all->len; i++) {
        struct swept_pool *pool = tuning->pools.all->pdata[i];
        if (tuning->search.stopped || pool->state.readings->len ||
            pool->state.standing == STANDING_FAILED)
            g_hash_table_insert(kept, pool->plan_case->name, pool);
    }
    struct confirmation last = {(int)tuning->pools.all->len, tuning->search.rounds};
    for (guint i = plan->len; i-- > 0;) {
        struct planned_case *planned = &g_array_index(plan, struct planned_case, i);
        const struct swept_pool *pool = g_hash_table_lookup(kept, planned->name);
        if (!pool) {
            g_array_remove_index(plan, i);
            continue;
        }
        planned->rounds = 1;
        planned->max_rounds = EVIDENCE_MOST_SCREENING + sequential_test_most_trials(last);
        planned->time_ns = (double)pool->case_pool->setting.time_ns;
        planned->horizon_ns = planned->traits.replays ? 0 : planned->time_ns;
    }
}

static bool holds_overall(void *data, const struct search_state *state)
{
    const struct target *target = &((const struct tuning *)data)->target;
    bool holds = true;
    for (int i = 0; i < target->count; i++) {
        double overall = swept_pool_percentile((const struct swept_pool *)state, target, i);
        holds &= isnan(overall) || clause_holds(&target->clauses[i], overall);
    }
    return holds;
}

void measured_search_run(struct runner *runner, struct run_context *context, void *data)
{
    struct tuning *tuning = data;
    tuning->runner = runner;
    tuning->search.measure = measurement_take;
    tuning->search.holds_overall = holds_overall;
    tuning_search(tuning);
    tuning->runner = NULL;
    search_record_fill(tuning, run_context_add_tuning(context));
    amend_plan(tuning, context->plan);
}
