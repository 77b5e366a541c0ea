#include "results/file/timeline_json.h"

#include "results/file/values.h"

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

GArray *timeline_from_json(json_object *object)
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

void timeline_into_json(const GArray *timeline, json_object *object)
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

struct event_window window_from_json(json_object *object)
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

void window_into_json(const struct event_window *window, json_object *object)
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
