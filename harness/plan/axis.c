#include "harness/plan/axis.h"

#include <string.h>

static bool read_value(const struct key *key, const char *text, struct value *value, GError **error)
{
    if (key->type != KEY_TEXT && !strchr(text, '(') &&
        (strstr(text, "..") || sweep_follows_machine(text)))
        return sweep_refuse_range(text, error);
    return value_read(key, text, value, error);
}

struct sweep_axis *axis_new(const struct resolved_sweep *resolved, const struct workload *workload,
                            const GPtrArray *pools, GError **error)
{
    const struct sweep *sweep = resolved->sweep;
    bool of_plugins = sweep_is_of_plugins(resolved, pools);
    bool of_pools = sweep_is_of_pools(resolved, pools);
    const struct key *key =
        of_pools ? builtin_pool_key(sweep->key) : workload_key(workload, sweep_plain_key(sweep));
    struct sweep_axis *axis = g_new(struct sweep_axis, 1);
    *axis = (struct sweep_axis){sweep, of_pools, of_plugins || !key || key->type == KEY_TEXT,
                                g_new0(struct value, sweep->values->len)};
    for (guint i = 0; key && i < sweep->values->len; i++) {
        if (read_value(key, sweep->values->pdata[i], &axis->values[i], of_plugins ? NULL : error))
            continue;
        axis->values[i].key = NULL;
        if (of_plugins)
            continue;
        if (!of_pools)
            g_prefix_error(error, "on %s: ", workload->name);
        g_prefix_error(error, "%s: ", resolved->place);
        axis_free(axis);
        return NULL;
    }
    return axis;
}

void axis_free(void *axis)
{
    g_free(((struct sweep_axis *)axis)->values);
    g_free(axis);
}
