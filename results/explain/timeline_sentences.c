#include "results/explain/timeline_sentences.h"

#include "results/base/text.h"
#include "results/base/units.h"

#include <math.h>

static void append_sentence(GString *text, const struct compared_pool *pool,
                            const GPtrArray *clauses)
{
    g_autofree char *list = text_list_join(clauses);
    if (clauses->len)
        text_append_words(text, "%s %s.", pool->label, list);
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
        text_list_addf(clauses, "falls to %.0f thread%s (below its core of %.0f)", threads,
                       text_plural(threads), setup->core);
    else
        text_list_addf(clauses, "shrinks to %.0f thread%s%s", threads, text_plural(threads),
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
    /* The queue length is unknown for fork-join, because the subtasks of a join or loop are not
     * recorded. */
    bool knows_queue = timeline && !setup->handoff && pool->owner->traits.topic != TOPIC_FORK_JOIN;
    g_autoptr(GPtrArray) clauses = text_list_new();
    if (most > 0)
        text_list_addf(clauses, "has %s%.0f thread%s%s", isinf(fewest_after) ? "" : "up to ", most,
                       text_plural(most),
                       most == setup->max && setup->core < setup->max ? " (its max)" : "");
    if (isfinite(fewest_after))
        add_shrinking(clauses, pool, fewest_after);
    if (knows_queue && queued >= setup->capacity && queued > 0)
        text_list_addf(clauses, "fills its queue of %.0f", setup->capacity);
    else if (knows_queue)
        text_list_addf(clauses, queued > 0 ? "queues up to %.0f" : "never has a backlog", queued);
    if (rejected > 0)
        text_list_addf(clauses, "rejects %.0f task%s", rejected, text_plural(rejected));
    append_sentence(text, pool, clauses);
}

/* Counts one kind of event in the excerpt of the trial, and notes when it first happened. */
struct occurrences {
    int count;
    int64_t first_ns, total_ns;
};

static void count_event(struct occurrences *seen, const struct event *event, int64_t from_ns)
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
        count_event(&seen[event->kind], event, from);
        if (event->kind == EVENT_THREAD)
            most = MAX(most, event_workers_at(window, event->start));
    }
    g_autoptr(GPtrArray) clauses = text_list_new();
    g_autofree char *filled = units_duration((double)seen[EVENT_QUEUE].first_ns);
    g_autofree char *rejects = units_duration((double)seen[EVENT_REJECTION].first_ns);
    g_autofree char *held = units_duration((double)seen[EVENT_LOCK_HELD].total_ns);
    g_autofree char *length = units_duration((double)(to - from));
    int tasks = seen[EVENT_TASK].count, rejected = seen[EVENT_REJECTION].count;
    const struct traits *traits = &pool->owner->traits;
    if (seen[EVENT_QUEUE].count && traits->paced)
        text_list_addf(clauses, "fills its queue after %s", filled);
    if (most > at_first)
        text_list_addf(clauses, "grows from %d to %d thread%s", at_first, most, text_plural(most));
    if (rejected && traits->paced)
        text_list_addf(clauses, "starts to reject after %s", rejects);
    if (rejected)
        text_list_addf(clauses, "turns away %d task%s", rejected, text_plural(rejected));
    if (seen[EVENT_LOCK_HELD].count && !traits->paced && traits->topic != TOPIC_THROUGHPUT)
        text_list_addf(clauses, "holds mainLock for %s in all", held);
    if (tasks && clauses->len == 0)
        text_list_addf(clauses, "starts %d task%s in %s", tasks, text_plural(tasks), length);
    if (event_workers_at(window, to) < most)
        add_shrinking(clauses, pool, event_workers_at(window, to));
    if (clauses->len && facts_switch(&window->about, "part_is_cut"))
        text_append_words(text, "In the first %s,", length);
    append_sentence(text, pool, clauses);
}
