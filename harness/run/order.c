#include "harness/run/order.h"

#include "workloads/tasks/random.h"

uint64_t order_seed(uint64_t run_seed, const struct plan_case *plan_case, int round)
{
    return random_at(random_at(run_seed, g_str_hash(plan_case->name)), round);
}

GPtrArray *order_round(uint64_t run_seed, const struct plan_case *plan_case, int round,
                       GHashTable *states)
{
    g_autoptr(GPtrArray) pools = g_ptr_array_new();
    for (guint i = 0; i < plan_case->pools->len; i++)
        if (pool_state_can_run(pool_state_of(states, case_pool_at(plan_case, i))))
            g_ptr_array_add(pools, case_pool_at(plan_case, i));
    /* The order forms a Latin square: the pools are shuffled once for each block of rounds, and
     * rotated by one place in each round. */
    int count = (int)pools->len;
    int turn = count && round > 0 ? round % count : 0;
    g_autofree int *shuffled = g_new(int, count);
    random_order(order_seed(~run_seed, plan_case, round - turn), shuffled, count);
    GPtrArray *order = g_ptr_array_sized_new(count);
    for (int i = 0; i < count; i++)
        g_ptr_array_add(order, round_pool_at(pools, shuffled[(i + turn) % count]));
    return order;
}
