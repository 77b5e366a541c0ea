#include "results/file/row_json.h"

#include "results/file/values.h"

static const char *const timeline_columns[TIMELINE_COLUMNS] = {
    [TIMELINE_TIME_NS] = "time_ns",
    [TIMELINE_THREADS] = "threads",
    [TIMELINE_ACTIVE] = "active",
    [TIMELINE_IN_CALLERS] = "in_callers",
    [TIMELINE_QUEUED] = "queued",
    [TIMELINE_REJECTED] = "rejected",
    [TIMELINE_LATENCY_MEAN_NS] = "latency_mean_ns",
    [TIMELINE_LATENCY_MAX_NS] = "latency_max_ns",
};

static bool is_on(json_object *object, const char *key)
{
    return json_object_get_boolean(field_of_type(object, key, json_type_boolean));
}

struct row_settings settings_from_json(json_object *row)
{
    const char *design = field_text(row, "design");
    const char *pin = field_text(json_object_object_get(row, "placement"), "policy");
    struct row_settings settings = {.design = g_intern_string(design ? design : ""),
                                    .pin = g_intern_string(pin ? pin : ""),
                                    .workers = field_number(row, "workers"),
                                    .reference = is_on(row, "reference")};
    facts_from_json(&settings.params, json_object_object_get(row, "params"), NULL);
    facts_from_json(&settings.pool_params, json_object_object_get(row, "pool_params"), NULL);
    return settings;
}

GStrv worker_cpus_from_json(json_object *row)
{
    return strings_from_json(
        json_object_object_get(json_object_object_get(row, "placement"), "workers"));
}

static GArray *timeline_from_json(json_object *object)
{
    GArray *timeline = g_array_new(FALSE, FALSE, sizeof(struct timeline_point));
    g_array_set_size(timeline, (guint)json_count(json_object_object_get(object, "time_ns")));
    for (int column = 0; column < TIMELINE_COLUMNS; column++) {
        json_object *values = field_of_type(object, timeline_columns[column], json_type_array);
        for (guint i = 0; i < timeline->len; i++)
            g_array_index(timeline, struct timeline_point, i).values[column] =
                values ? field_as_number(json_object_array_get_idx(values, i)) : NAN;
    }
    return timeline;
}

struct explanation explanation_from_json(json_object *object)
{
    json_object *timeline = field_of_type(object, "timeline", json_type_object);
    struct explanation explanation = {
        .operation = g_intern_string(field_text(object, "operation")),
        .hardware_scope = g_intern_string(field_text(object, "hardware_scope")),
        .hardware_unavailable = g_intern_string(field_text(object, "hardware_unavailable")),
        .timeline = timeline ? timeline_from_json(timeline) : NULL,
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
                            is_on(object, "expected")};
}
