#include "results/file/row_json.h"

#include "results/base/error.h"
#include "results/file/timeline_json.h"
#include "results/file/values.h"

#include <string.h>

static bool check_texts(json_object *object, const char *what, const char *const *keys,
                        GError **error)
{
    if (!json_object_is_type(object, json_type_object))
        return input_error(error, "a %s is not an object", what);
    for (; *keys; keys++)
        if (!field_text(object, *keys))
            return input_error(error, "a %s has no text under \"%s\"", what, *keys);
    return true;
}

bool row_json_check(json_object *row, GError **error)
{
    if (!check_texts(row, "row", (const char *[]){"name", "case", "pool", NULL}, error))
        return false;
    /* Check that the name matches. If someone edited the case or the pool but not the name, the row
     * would silently move to another pool. */
    g_autofree char *name = g_strjoin("/", field_text(row, "case"), field_text(row, "pool"), NULL);
    if (strcmp(name, field_text(row, "name")) != 0)
        return input_error(error, "a row's \"name\" does not match its case and pool, '%.200s'",
                           name);
    double time = field_number(row, "real_time");
    if (!isfinite(time) || time < 0)
        return input_error(error, "a row's \"real_time\" is not a number from 0 up");
    const char *unit = field_text(row, "time_unit");
    if (unit && strcmp(unit, "ns") != 0)
        return input_error(error, "a row's \"time_unit\" is not \"ns\"");
    double round = field_number(row, "repetition_index");
    if (!(round >= 0 && round <= G_MAXINT && round == floor(round)))
        return input_error(error, "a row's \"repetition_index\" is not a whole number from 0 up");
    return true;
}

bool failure_json_check(json_object *failure, GError **error)
{
    return check_texts(failure, "failure", (const char *[]){"case", "pool", "status", NULL}, error);
}

bool explanation_json_check(json_object *explanation, GError **error)
{
    return check_texts(explanation, "count of events", (const char *[]){"name", NULL}, error);
}

struct row_settings settings_from_json(json_object *row)
{
    const char *design = field_text(row, "design");
    const char *pin = field_text(json_object_object_get(row, "placement"), "policy");
    struct row_settings settings = {.design = g_intern_string(design ? design : ""),
                                    .pin = g_intern_string(pin ? pin : ""),
                                    .workers = field_number(row, "workers"),
                                    .reference = field_switch(row, "reference")};
    facts_from_json(&settings.params, json_object_object_get(row, "params"), NULL);
    facts_from_json(&settings.pool_params, json_object_object_get(row, "pool_params"), NULL);
    return settings;
}

GStrv worker_cpus_from_json(json_object *row)
{
    return strings_from_json(
        json_object_object_get(json_object_object_get(row, "placement"), "workers"));
}

struct explanation explanation_from_json(json_object *object)
{
    json_object *timeline = field_of_type(object, "timeline", json_type_object);
    struct explanation explanation = {
        .operation = g_intern_string(field_text(object, "operation")),
        .hardware_scope = g_intern_string(field_text(object, "hardware_scope")),
        .hardware_unavailable = g_intern_string(field_text(object, "hardware_unavailable")),
        .timeline = timeline ? timeline_from_json(timeline) : NULL,
        .window = window_from_json(json_object_object_get(object, "events")),
    };
    facts_from_json(&explanation.per_operation, json_object_object_get(object, "per_operation"),
                    NULL);
    return explanation;
}

struct failure failure_from_json(json_object *object)
{
    const char *reason = field_text(object, "reason");
    return (struct failure){status_named(field_text(object, "status")),
                            g_strdup(reason ? reason : "no reason was recorded"),
                            field_switch(object, "expected")};
}

static json_object *identify(const struct planned_case *planned, const char *pool)
{
    json_object *object = json_object_new_object();
    g_autofree char *name = g_strconcat(planned->name, "/", pool, NULL);
    field_put_text(object, "name", name);
    field_put_text(object, "case", planned->name);
    field_put_text(object, "workload", planned->id.workload);
    field_put_text(object, "pool", pool);
    return object;
}

json_object *row_to_json(const struct planned_case *planned, const char *pool,
                         const struct row_settings *settings, const struct row *row)
{
    json_object *object = identify(planned, pool);
    field_put_text(object, "design", settings->design);
    facts_into_json(&settings->params, field_put_object(object, "params"));
    facts_into_json(&settings->pool_params, field_put_object(object, "pool_params"));
    field_put_count(object, METRIC_WORKERS, (int64_t)settings->workers);
    field_put_switch(object, "reference", settings->reference);
    field_put_count(object, METRIC_REPETITION_INDEX, row->round);
    field_put_text(object, "time_unit", "ns");
    field_put_text(object, "headline", planned->traits.headline);
    facts_into_json(&row->figures, object);
    json_object *placement = field_put_object(object, "placement");
    json_object_object_add(placement, "producers", strings_to_json(row->producer_cpus));
    json_object_object_add(placement, "workers", strings_to_json(row->worker_cpus));
    field_put_text(placement, "policy", settings->pin);
    /* Google Benchmark's tools expect these three keys. */
    field_put_text(object, "run_name", field_text(object, "name"));
    field_put_text(object, "run_type", "iteration");
    field_put_count(object, METRIC_THREADS, 1);
    return object;
}

json_object *explanation_to_json(const struct planned_case *planned, const char *pool,
                                 const struct explanation *explanation)
{
    json_object *object = identify(planned, pool);
    if (explanation->operation) {
        field_put_text(object, "operation", explanation->operation);
        facts_into_json(&explanation->per_operation, field_put_object(object, "per_operation"));
    }
    if (explanation->hardware_scope)
        field_put_text(object, "hardware_scope", explanation->hardware_scope);
    if (explanation->hardware_unavailable)
        field_put_text(object, "hardware_unavailable", explanation->hardware_unavailable);
    if (explanation->timeline)
        timeline_into_json(explanation->timeline, field_put_object(object, "timeline"));
    if (explanation->window.events)
        window_into_json(&explanation->window, field_put_object(object, "events"));
    return object;
}

json_object *failure_to_json(const struct planned_case *planned, const char *pool,
                             const struct failure *failure)
{
    json_object *object = identify(planned, pool);
    field_put_text(object, "status", status_name(failure->status));
    field_put_text(object, "reason", failure->reason);
    if (failure->expected)
        field_put_switch(object, "expected", true);
    return object;
}
