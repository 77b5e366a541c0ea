#include "results/explain/timeline_sentences.h"

#include "results/base/text.h"
#include "results/base/units.h"

#include <math.h>

static G_GNUC_PRINTF(2, 3) void add_clause(GPtrArray *clauses, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(clauses, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void finish(GString *text, const struct compared_pool *pool, const GPtrArray *clauses)
{
    if (clauses->len == 0)
        return;
    g_string_append_printf(text, "%s%s ", text->len ? " " : "", pool->label);
    text_append_list(text, clauses, "and");
    g_string_append_c(text, '.');
}

static const char *plural(double count)
{
    return count == 1 ? "" : "s";
}

/* Describes how the pool shrank. Creation workloads are skipped, because they destroy the pool
 * after each operation. */
static void add_shrinking(GPtrArray *clauses, const struct compared_pool *pool, double threads)
{
    const struct setup *setup = &pool->result->setup;
    bool is_below = threads < setup->core && !setup->core_timeout;
    if (pool->owner->traits.topic == TOPIC_CREATION)
        return;
    if (is_below)
        add_clause(clauses, "falls to %.0f thread%s (below its core of %.0f)", threads,
                   plural(threads), setup->core);
    else
        add_clause(clauses, "shrinks to %.0f thread%s%s", threads, plural(threads),
                   threads == setup->core ? " (its core)" : "");
}

void timeline_describe_trial(GString *text, const struct compared_pool *pool)
{
    const GArray *timeline = pool->result->explained.timeline;
    const struct setup *setup = &pool->result->setup;
    double most = 0, fewest_after = INFINITY, queued = 0, rejected = 0;
    for (guint i = 0; timeline && i < timeline->len; i++) {
        const double *values = g_array_index(timeline, struct timeline_point, i).values;
        if (values[TIMELINE_THREADS] < most)
            fewest_after = fmin(fewest_after, values[TIMELINE_THREADS]);
        most = fmax(most, values[TIMELINE_THREADS]);
        queued = fmax(queued, values[TIMELINE_QUEUED]);
        rejected = fmax(rejected, values[TIMELINE_REJECTED]);
    }
    fewest_after =
        fmin(fewest_after, facts_number(&pool->result->explained.window.about, "fewest_workers"));
    /* The recorder does not see the pieces of a join or loop, so the queue length is unknown for
     * fork-join. */
    bool knows_queue = timeline && !setup->handoff && pool->owner->traits.topic != TOPIC_FORK_JOIN;
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    if (most > 0)
        add_clause(clauses, "has %s%.0f thread%s%s", isinf(fewest_after) ? "" : "up to ", most,
                   plural(most),
                   most == setup->max && setup->core < setup->max ? " (its max)" : "");
    if (isfinite(fewest_after))
        add_shrinking(clauses, pool, fewest_after);
    if (knows_queue && queued >= setup->capacity && queued > 0)
        add_clause(clauses, "fills its queue of %.0f", setup->capacity);
    else if (knows_queue)
        add_clause(clauses, queued > 0 ? "queues up to %.0f" : "never has a backlog", queued);
    if (rejected > 0)
        add_clause(clauses, "rejects %.0f task%s", rejected, plural(rejected));
    finish(text, pool, clauses);
}

/* Counts one kind of event in the excerpt of the trial, and notes when it first happened. */
struct occurrences {
    int count;
    int64_t first_ns, total_ns;
};

static void note(struct occurrences *seen, const struct event *event, int64_t from_ns)
{
    if (seen->count++ == 0)
        seen->first_ns = event->start - from_ns;
    seen->total_ns += event->end - event->start;
}

void timeline_describe_excerpt(GString *text, const struct compared_pool *pool)
{
    const struct event_window *window = &pool->result->explained.window;
    if (!window->events)
        return;
    int64_t from = (int64_t)facts_number(&window->about, "part_from_ns");
    int64_t to = (int64_t)facts_number(&window->about, "part_to_ns");
    struct occurrences seen[EVENT_KINDS] = {0};
    int at_first = event_workers_at(window, from), most = at_first;
    for (guint i = 0; i < window->events->len; i++) {
        const struct event *event = event_at(window->events, i);
        bool is_full = (double)event->value >= pool->result->setup.capacity && event->value > 0;
        if (event->start <= from || event->start > to || (event->kind == EVENT_QUEUE && !is_full))
            continue;
        note(&seen[event->kind], event, from);
        if (event->kind == EVENT_THREAD)
            most = MAX(most, event_workers_at(window, event->start));
    }
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *filled = units_duration((double)seen[EVENT_QUEUE].first_ns);
    g_autofree char *rejects = units_duration((double)seen[EVENT_REJECTION].first_ns);
    g_autofree char *held = units_duration((double)seen[EVENT_LOCK_HELD].total_ns);
    g_autofree char *length = units_duration((double)(to - from));
    int tasks = seen[EVENT_TASK].count, rejected = seen[EVENT_REJECTION].count;
    const struct traits *traits = &pool->owner->traits;
    if (seen[EVENT_QUEUE].count && traits->paced)
        add_clause(clauses, "fills its queue after %s", filled);
    if (most > at_first)
        add_clause(clauses, "grows from %d to %d thread%s", at_first, most, plural(most));
    if (rejected && traits->paced)
        add_clause(clauses, "starts to reject after %s", rejects);
    if (rejected)
        add_clause(clauses, "turns away %d task%s", rejected, plural(rejected));
    if (seen[EVENT_LOCK_HELD].count && !traits->paced && traits->topic != TOPIC_THROUGHPUT)
        add_clause(clauses, "holds mainLock for %s in all", held);
    if (tasks && clauses->len == 0)
        add_clause(clauses, "starts %d task%s in %s", tasks, plural(tasks), length);
    if (event_workers_at(window, to) < most)
        add_shrinking(clauses, pool, event_workers_at(window, to));
    if (clauses->len && facts_switch(&window->about, "part_is_cut"))
        g_string_append_printf(text, "%sIn the first %s,", text->len ? " " : "", length);
    finish(text, pool, clauses);
}
