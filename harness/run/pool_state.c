#include "harness/run/pool_state.h"

static void state_free(void *data)
{
    struct pool_state *state = data;
    g_clear_pointer(&state->headlines, g_array_unref);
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
                 : (struct pool_state){
                       .operations = case_pool->setting.sliced ? 0 : case_pool->length.scheduled,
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
