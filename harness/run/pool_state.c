#include "harness/run/pool_state.h"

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
    return state ? *state
                 : (struct pool_state){.sizes[false].operations = case_pool->length.scheduled,
                                       .unsupported = case_pool->unsupported != NULL};
}

struct pool_state *pool_state_edit(GHashTable *states, const struct case_pool *case_pool)
{
    if (!g_hash_table_contains(states, case_pool->name)) {
        struct pool_state fresh = pool_state_of(NULL, case_pool);
        g_hash_table_insert(states, g_strdup(case_pool->name), g_memdup2(&fresh, sizeof fresh));
    }
    return g_hash_table_lookup(states, case_pool->name);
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
}

bool pool_state_disagrees(struct pool_state state)
{
    bool any = false;
    for (int i = 0; i < WATCHED_COUNT && state.rounds > 0; i++)
        any |= round_values_disagree(state.values[i]);
    return any;
}
