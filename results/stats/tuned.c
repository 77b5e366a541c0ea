#include "results/stats/tuned.h"

const struct result_pool *tuned_result(const struct result_set *set, const char *name)
{
    for (guint i = 0; i < set->cases->len; i++) {
        const GPtrArray *all = ((const struct result_case *)set->cases->pdata[i])->results;
        for (guint j = 0; j < all->len; j++)
            if (g_strcmp0(((const struct result_pool *)all->pdata[j])->name, name) == 0)
                return all->pdata[j];
    }
    return NULL;
}

struct quartiles tuned_quartiles(const struct facts *candidate, const struct result_pool *result,
                                 const char *metric)
{
    g_autoptr(GArray) values = result_pool_values(result, metric);
    double first_fresh = facts_number(candidate, "first_fresh_round");
    guint screening = 0;
    while (screening < values->len &&
           g_array_index(values, struct round_value, screening).round < first_fresh)
        screening++;
    if (screening < values->len)
        g_array_remove_range(values, 0, screening);
    return quartiles_of(values);
}
