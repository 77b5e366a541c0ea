/* Exports the recorded events as Chrome's trace-event JSON, which Perfetto and chrome://tracing can
 * open. */
#include "results/base/error.h"
#include "results/base/json_fields.h"
#include "results/base/units.h"
#include "results/print/exports/export.h"

/* One pool on one case, which the viewer shows as a process. */
struct process {
    json_object *all;
    const struct event_window *window;
    int id;
    double length_ns;
};

static const struct {
    const char *name, *category;
} slices[EVENT_KINDS] = {
    [EVENT_PARKED] = {"parked", "park"},
    [EVENT_TASK] = {"task", "task"},
    [EVENT_LOCK_WAIT] = {"waits for mainLock", "lock"},
    [EVENT_LOCK_HELD] = {"holds mainLock", "lock"},
    [EVENT_THREAD_CREATE] = {"starts a thread", "thread"},
};

/* Adds a time in microseconds, the format's unit. Three decimals keep every nanosecond, so slices
 * nest exactly. */
static void put_microseconds(json_object *object, const char *key, double ns)
{
    g_autofree char *text = g_strdup_printf("%.3f", ns / 1e3);
    json_object_object_add(object, key, json_object_new_double_s(ns / 1e3, text));
}

static json_object *add_event(const struct process *process, int thread, const char *phase,
                              const char *name, const char *category, double time_ns)
{
    json_object *event = json_object_new_object();
    field_put_text(event, "name", name);
    field_put_text(event, "cat", category);
    field_put_text(event, "ph", phase);
    field_put_count(event, "pid", process->id);
    /* Make the tid unique across processes, because Perfetto merges threads that have the same
     * tid. */
    field_put_count(event, "tid", process->id + thread);
    put_microseconds(event, "ts", time_ns);
    json_object_array_add(process->all, event);
    return event;
}

static void add_metadata(const struct process *process, int thread, const char *name,
                         const char *key, json_object *value)
{
    json_object *event = add_event(process, thread, "M", name, "__metadata", 0);
    json_object_object_add(field_put_object(event, "args"), key, value);
}

static void add_counter(const struct process *process, const char *name, int64_t time_ns,
                        int64_t value)
{
    json_object *event = add_event(process, 0, "C", name, "pool", (double)time_ns);
    field_put_count(field_put_object(event, "args"), "count", value);
}

static json_object *add_instant(const struct process *process, int thread, const char *name,
                                const char *category, int64_t time_ns)
{
    json_object *event = add_event(process, thread, "i", name, category, (double)time_ns);
    field_put_text(event, "s", "t");
    return event;
}

static void add_rejection(const struct process *process, const struct event *event)
{
    json_object *instant =
        add_instant(process, event->thread, "rejected", "rejection", event->start);
    field_put_count(field_put_object(instant, "args"), "wait_ns", event->value);
}

static void add_thread(const struct process *process, const struct event *life)
{
    g_autofree char *name = event_thread_name(process->window, life->thread);
    add_metadata(process, life->thread, "thread_name", "name", json_object_new_string(name));
    add_metadata(process, life->thread, "thread_sort_index", "sort_index",
                 json_object_new_int(life->thread));
    const int64_t ends[] = {life->start, life->end};
    for (int i = 0; i < 2; i++) {
        if (ends[i] < 0 || (double)ends[i] > process->length_ns)
            continue;
        add_instant(process, life->thread, i ? "exits" : "starts", "thread", ends[i]);
        add_counter(process, "live threads", ends[i], event_workers_at(process->window, ends[i]));
    }
}

/* Adds the event as a slice. The slice is clipped to the recorded window, because no other events
 * are known outside it. */
static void add_slice(const struct process *process, const struct event *event)
{
    double start = fmax((double)event->start, 0),
           end = fmin((double)event->end, process->length_ns);
    json_object *slice = add_event(process, event->thread, "X", slices[event->kind].name,
                                   slices[event->kind].category, start);
    put_microseconds(slice, "dur", fmax(end - start, 0));
    json_object *arguments = field_put_object(slice, "args");
    if (event->kind == EVENT_TASK)
        field_put_count(arguments, "wait_ns", event->value);
    if (end - start < (double)(event->end - event->start))
        field_put_count(arguments, "whole_duration_ns", event->end - event->start);
}

static char *describe_window(const struct facts *about)
{
    double length_ns = facts_number(about, "length_ns"), trial_ns = facts_number(about, "trial_ns");
    if (length_ns >= trial_ns && !facts_switch(about, "cut_short"))
        return g_strdup("the whole trial");
    g_autofree char *length = units_duration(length_ns);
    g_autofree char *from = units_duration(facts_number(about, "from_ns"));
    /* The label must have no comma, because the viewer would end the label there. */
    return g_strdup_printf("%s from %s into the trial: %s", length, from,
                           facts_text(about, "part"));
}

/* Adds one pool's events as the process `id`. Its threads take the ids that follow. Returns the
 * next unused id. */
static int add_process(json_object *all, const struct result_pool *result, int id)
{
    const struct event_window *window = &result->explained.window;
    struct process process = {all, window, id, facts_number(&window->about, "length_ns")};
    g_autofree char *label = describe_window(&window->about);
    add_metadata(&process, 0, "process_name", "name", json_object_new_string(result->name));
    add_metadata(&process, 0, "process_labels", "labels", json_object_new_string(label));
    add_metadata(&process, 0, "process_sort_index", "sort_index", json_object_new_int(id));
    add_counter(&process, "live threads", 0, event_workers_at(window, 0));
    int threads = 0;
    for (guint i = 0; i < window->events->len; i++) {
        const struct event *event = event_at(window->events, i);
        threads = MAX(threads, event->thread);
        if (event->kind == EVENT_THREAD)
            add_thread(&process, event);
        else if (event->kind == EVENT_QUEUE)
            add_counter(&process, "queued tasks", event->start, event->value);
        else if (event->kind == EVENT_REJECTION)
            add_rejection(&process, event);
        else
            add_slice(&process, event);
    }
    return id + threads + 1;
}

static bool write_trace(const struct export_request *request, FILE *out, GError **error)
{
    g_autoptr(json_object) all = json_object_new_array();
    guint lacking = 0;
    for (guint i = 0, id = 1; i < request->results->len; i++) {
        const struct result_pool *result = export_result_at(request->results, i);
        if (result->explained.window.events)
            id = (guint)add_process(all, result, (int)id);
        else
            lacking += result->rounds > 0;
    }
    if (json_object_array_length(all) == 0)
        return input_error(error,
                           "%s has no recorded events for this export; run again with --timeline, "
                           "on pools that are not the JVM's",
                           request->set->path);
    if (lacking)
        export_warn(request, "leaving out %u results that have no recorded events", lacking);
    fputs("{\"displayTimeUnit\": \"ns\", \"traceEvents\": [\n", out);
    for (size_t i = 0; i < json_object_array_length(all); i++)
        fprintf(out, "%s%s\n",
                json_object_to_json_string_ext(json_object_array_get_idx(all, i),
                                               JSON_C_TO_STRING_NOSLASHESCAPE),
                i + 1 < json_object_array_length(all) ? "," : "");
    fputs("]}\n", out);
    return true;
}

static GPtrArray *no_metrics(const GPtrArray *results)
{
    (void)results;
    GPtrArray *names = g_ptr_array_new();
    g_ptr_array_add(names, NULL);
    return names;
}

const struct export_format export_perfetto = {"perfetto", no_metrics, write_trace};
