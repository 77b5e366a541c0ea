#include "harness/check/outcome.h"

#include "harness/check/conclusion.h"
#include "harness/check/property.h"
#include "harness/process/child.h"
#include "results/base/error.h"
#include "results/base/json_fields.h"
#include "workloads/tasks/random.h"

#include <string.h>

/* Only for a pool that stops the watchdog itself, so it is beyond what any load could cause. */
#define DEADLINE_NS 600e9

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

static json_object *run_probe(const struct checked_pool *pool, int property,
                              const struct pool_config *config, uint64_t seed, GError **error)
{
    g_autofree struct probe_request *request = g_new0(struct probe_request, 1);
    catalog_address(pool->choice->source, pool->choice->spec->assignments, &request->pool);
    request->config = *config;
    request->property = property;
    request->seed = random_at(random_at(seed, property), config->max);
    struct child_call call = {&command_probe, request, sizeof *request, .deadline_ns = DEADLINE_NS};
    return child_run(&call, error);
}

static bool is_sized(const struct checked_pool *pool)
{
    return pool->choice->source->design.abilities & POOL_SIZED;
}

/* The property's sizes, less those that come to the same pool. Returns how many there are. */
static int distinct_sizes(const struct checked_pool *pool, const struct property *property,
                          int *sizes)
{
    int count = 0;
    struct pool_config last = {0};
    for (int i = 0; i < PROPERTY_MAX_SIZES && property->sizes[i] > 0; i++) {
        struct pool_config config = checked_pool_config(pool, property->sizes[i]);
        if (config.core != last.core || config.max != last.max)
            sizes[count++] = property->sizes[i];
        last = config;
    }
    return count;
}

/* What the sizes that passed have to say. */
struct passes {
    int64_t count;
    GString *sizes, *remarks;
};

static void add_pass(struct passes *passes, json_object *reply, const struct pool_config *config)
{
    passes->count += (int64_t)field_number(reply, "count");
    g_string_append_printf(passes->sizes, "%s%d", passes->sizes->len ? "," : "", config->max);
    const char *remark = field_text(reply, "remark");
    if (remark && !strstr(passes->remarks->str, remark))
        g_string_append_printf(passes->remarks, "; %s", remark);
}

static char *describe_passes(const struct checked_pool *pool, const struct property *property,
                             const struct passes *passes)
{
    GString *detail = g_string_new(NULL);
    if (is_sized(pool))
        g_string_append_printf(detail, "workers=%s: ", passes->sizes->str);
    if (passes->count > 0)
        g_string_append_printf(detail, "%" G_GINT64_FORMAT " ", passes->count);
    g_string_append_printf(detail, "%s%s", property->held, passes->remarks->str);
    return g_string_free(detail, false);
}

static char *describe_failure(const struct checked_pool *pool, json_object *reply,
                              const struct pool_config *config)
{
    const char *reason = field_text(reply, "reason");
    return is_sized(pool) ? g_strdup_printf("workers=%d: %s", config->max, reason)
                          : g_strdup(reason);
}

bool outcome_find(const struct checked_pool *pool, int property, uint64_t seed,
                  struct outcome *outcome, GError **error)
{
    g_autofree char *obstacle =
        g_strdup(property_obstacle(properties[property], pool->choice->source->design.abilities));
    int to_try[PROPERTY_MAX_SIZES];
    int count = obstacle ? 0 : distinct_sizes(pool, properties[property], to_try);

    g_autoptr(GString) sizes = g_string_new(NULL);
    g_autoptr(GString) remarks = g_string_new(NULL);
    struct passes passes = {.sizes = sizes, .remarks = remarks};
    for (int i = 0; i < count; i++) {
        struct pool_config config = checked_pool_config(pool, to_try[i]);
        g_autoptr(json_object) reply = run_probe(pool, property, &config, seed, error);
        if (!reply)
            return false;
        const char *status = field_text(reply, "status");
        if (g_strcmp0(status, "limit") == 0)
            return input_error(error, "cannot check %s here: %s", pool->label,
                               field_text(reply, "reason"));
        if (!status) {
            add_pass(&passes, reply, &config);
        } else if (strcmp(status, CONCLUSION_SKIPPED) != 0) {
            *outcome = (struct outcome){OUTCOME_FAILED, describe_failure(pool, reply, &config)};
            return true;
        } else if (!obstacle) {
            obstacle = g_strdup(field_text(reply, "reason"));
        }
    }
    if (sizes->len > 0)
        *outcome =
            (struct outcome){OUTCOME_OK, describe_passes(pool, properties[property], &passes)};
    else
        *outcome = (struct outcome){OUTCOME_SKIPPED, g_steal_pointer(&obstacle)};
    return true;
}
