#include "harness/run/pool_state.h"

#include "harness/run/sizing.h"

#include <math.h>

static void state_free(void *data)
{
    struct pool_state *state = data;
    for (int i = 0; i < WATCHED_COUNT; i++)
        g_clear_pointer(&state->values[i], g_array_unref);
    g_free(state);
}

GHashTable *pool_states_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, state_free);
}

struct pool_state pool_state_of(GHashTable *states, const struct case_pool *case_pool)
{
    const struct pool_state *state = states ? g_hash_table_lookup(states, case_pool->name) : NULL;
    if (state)
        return *state;
    struct pool_state fresh = {.unsupported = case_pool->unsupported != NULL};
    if (case_pool->length.scheduled)
        pool_state_calibrate(&fresh, case_pool, INFINITY, 0);
    return fresh;
}

struct pool_state *pool_state_edit(GHashTable *states, const struct case_pool *case_pool)
{
    if (!g_hash_table_contains(states, case_pool->name)) {
        struct pool_state fresh = pool_state_of(NULL, case_pool);
        g_hash_table_insert(states, g_strdup(case_pool->name), g_memdup2(&fresh, sizeof fresh));
    }
    return g_hash_table_lookup(states, case_pool->name);
}

void pool_state_calibrate(struct pool_state *state, const struct case_pool *case_pool,
                          double operation_ns, int64_t least_operations)
{
    state->least_operations = least_operations;
    for (int is_short = 0; is_short <= 1; is_short++)
        if (state->sizes[is_short].operations == 0)
            state->sizes[is_short].operations =
                MAX(least_operations, sizing_operations(case_pool, is_short, operation_ns));
}

/* Corrects the operation count after a trial. The count grows readily, but shrinks only when it is
 * far too large. A pool that pauses or slows with age overruns its planned time, and a smaller
 * count would end the trial just before that cost appears. */
static void resize(struct pool_state *state, const struct case_pool *case_pool, bool is_short,
                   const struct facts *figures)
{
    const double most_shortfall = 1.1, most_excess = 3;
    double iterations = facts_number(figures, METRIC_ITERATIONS);
    double operation_ns = facts_number(figures, METRIC_TIMED_NS) / iterations;
    if (!(iterations >= 1 && iterations < 0x1p62 && operation_ns > 0))
        return; /* The figures may be invalid, because a journal can be edited. */
    int64_t *count = &state->sizes[is_short].operations;
    /* A resumed run skips calibration, so start from the saved trial's count. */
    *count = *count ? *count : (int64_t)iterations;
    pool_state_calibrate(state, case_pool, operation_ns, state->least_operations);
    int64_t fitting =
        MAX(state->least_operations, sizing_operations(case_pool, is_short, operation_ns));
    double share = (double)*count / (double)fitting;
    if (!case_pool->setting.time_is_set && (share < 1 / most_shortfall || share > most_excess))
        *count = fitting;
}

void pool_state_add_row(struct pool_state *state, const struct case_pool *case_pool,
                        const struct row *row)
{
    const char *const names[WATCHED_COUNT] = {
        [WATCHED_HEADLINE] =
            workload_traits(case_pool->workload, &case_pool->setting.params).headline,
        [WATCHED_MEDIAN] = METRIC_LATENCY_P50_NS,
        [WATCHED_CPU] = METRIC_CPU_TIME_PER_TASK_NS,
        [WATCHED_MEMORY] = METRIC_PEAK_RSS_BYTES,
    };
    bool is_short = facts_number(&row->figures, METRIC_SHORT_TRIAL) == 1;
    for (int i = 0; i < WATCHED_COUNT; i++) {
        struct round_value value = {row->round, facts_number(&row->figures, names[i]), is_short};
        state->values[i] = state->values[i] ? state->values[i] : round_values_new();
        if (!isnan(value.value))
            g_array_append_val(state->values[i], value);
    }
    state->rounds++;
    state->long_rounds += !is_short;
    state->next_round = row->round + 1;
    resize(state, case_pool, is_short, &row->figures);
}

bool pool_state_disagrees(struct pool_state state)
{
    bool any = false;
    for (int i = 0; i < WATCHED_COUNT && state.rounds > 0; i++)
        any |= round_values_disagree(state.values[i]);
    return any;
}
