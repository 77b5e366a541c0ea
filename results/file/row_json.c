#include "results/file/row_json.h"

#include "results/base/error.h"
#include "results/file/format_1.h"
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
    const char *runs_on = field_text(row, "runs_on");
    runs_on = runs_on ? runs_on : format_1_runs_on(settings.design);
    settings.no_threads = g_str_equal(runs_on, "caller");
    settings.thread_per_task = g_str_equal(runs_on, "new-thread");
    facts_from_json(&settings.params, json_object_object_get(row, "params"), NULL);
    facts_from_json(&settings.pool_params, json_object_object_get(row, "pool_params"), NULL);
    return settings;
}

GStrv worker_cpus_from_json(json_object *row)
{
    return strings_from_json(
        json_object_object_get(json_object_object_get(row, "placement"), "workers"));
}

static const char *const timeline_columns[TIMELINE_COLUMNS] = {
    [TIMELINE_TIME_NS] = "time_ns",
    [TIMELINE_THREADS] = "threads",
    [TIMELINE_ACTIVE] = "active",
    [TIMELINE_IN_CALLERS] = "in_callers",
    [TIMELINE_QUEUED] = "queued",
    [TIMELINE_ARRIVED] = "arrived",
    [TIMELINE_REJECTED] = "rejected",
    [TIMELINE_LATENCY_MEAN_NS] = "latency_mean_ns",
    [TIMELINE_LATENCY_MAX_NS] = "latency_max_ns",
};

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

static void timeline_into_json(const GArray *timeline, json_object *object)
{
    for (int column = 0; column < TIMELINE_COLUMNS; column++) {
        json_object *values = json_object_new_array();
        for (guint i = 0; i < timeline->len; i++) {
            double value = g_array_index(timeline, struct timeline_point, i).values[column];
            json_object_array_add(values,
                                  isnan(value) ? NULL : json_object_new_int64((int64_t)value));
        }
        json_object_object_add(object, timeline_columns[column], values);
    }
}

/* Parses an event from the array [thread, start, end, value]. Returns false for values that no run
 * could have written. */
static bool event_from_json(json_object *array, struct event *event)
{
    enum { FIELDS = 4, MOST_THREADS = 1000000 };
    double fields[FIELDS];
    if (json_count(array) != FIELDS)
        return false;
    for (size_t i = 0; i < FIELDS; i++) {
        fields[i] = field_as_number(json_object_array_get_idx(array, i));
        if (!(fabs(fields[i]) < 0x1p53))
            return false;
    }
    if (fields[0] < 0 || fields[0] > MOST_THREADS || fields[1] > fields[2])
        return false;
    *event = (struct event){(int64_t)fields[1], (int64_t)fields[2], (int64_t)fields[3],
                            (int)fields[0], event->kind};
    return true;
}

/* Returns a window with no events if `object` is NULL, or does not describe a valid part of the
 * trial. */
static struct event_window window_from_json(json_object *object)
{
    struct event_window window = {0};
    json_object *about = json_object_object_get(object, "window");
    double from = field_number(about, "part_from_ns"), to = field_number(about, "part_to_ns");
    double length = field_number(about, "length_ns");
    if (!field_text(about, "part") || !(from >= 0 && from <= to && to <= length && length < 0x1p53))
        return window;
    facts_from_json(&window.about, about, NULL);
    window.events = g_array_new(FALSE, FALSE, sizeof(struct event));
    for (struct event event = {0}; event.kind < EVENT_KINDS; event.kind++) {
        json_object *all = json_object_object_get(object, event_names[event.kind]);
        for (size_t i = 0; i < json_count(all); i++)
            if (event_from_json(json_object_array_get_idx(all, i), &event))
                g_array_append_val(window.events, event);
    }
    g_array_sort(window.events, event_compare);
    return window;
}

static void window_into_json(const struct event_window *window, json_object *object)
{
    facts_into_json(&window->about, field_put_object(object, "window"));
    json_object *lists[EVENT_KINDS];
    for (int kind = 0; kind < EVENT_KINDS; kind++)
        json_object_object_add(object, event_names[kind], lists[kind] = json_object_new_array());
    for (guint i = 0; i < window->events->len; i++) {
        const struct event *event = event_at(window->events, i);
        const int64_t fields[] = {event->thread, event->start, event->end, event->value};
        json_object *array = json_object_new_array();
        for (size_t j = 0; j < G_N_ELEMENTS(fields); j++)
            json_object_array_add(array, json_object_new_int64(fields[j]));
        json_object_array_add(lists[event->kind], array);
    }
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

static json_object *identify(const struct planned_case *planned, guint pool)
{
    json_object *object = json_object_new_object();
    g_autofree char *name = g_strconcat(planned->name, "/", planned->pools[pool], NULL);
    field_put_text(object, "name", name);
    field_put_text(object, "case", planned->name);
    field_put_text(object, "workload", planned->id.workload);
    field_put_text(object, "pool", planned->pools[pool]);
    return object;
}

json_object *row_to_json(const struct planned_case *planned, guint pool,
                         const struct row_settings *settings, const struct row *row)
{
    json_object *object = identify(planned, pool);
    field_put_text(object, "design", settings->design);
    field_put_text(object, "runs_on",
                   settings->no_threads        ? "caller"
                   : settings->thread_per_task ? "new-thread"
                                               : "workers");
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

json_object *explanation_to_json(const struct planned_case *planned, guint pool,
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

json_object *failure_to_json(const struct planned_case *planned, guint pool,
                             const struct failure *failure)
{
    json_object *object = identify(planned, pool);
    field_put_text(object, "status", status_name(failure->status));
    field_put_text(object, "reason", failure->reason);
    if (failure->expected)
        field_put_switch(object, "expected", true);
    return object;
}
