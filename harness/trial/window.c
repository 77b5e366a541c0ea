/* Chooses the events of a recording that a result file keeps. */
#include "harness/trial/timeline.h"

#include <stdatomic.h>

enum {
    /* An event takes about 25 bytes, so these limits keep a pool's share of the file near 30 KB. */
    MOST_EVENTS = 1000,
    MOST_QUEUE_STEPS = 400,
    /* A figure one column wide can show about this many events distinctly. */
    EVENTS_IN_PART = 120,
    EVENTS_BEFORE_FOCUS = 20,
};

struct part {
    const char *name;
    int64_t from, to;
};

static void keep_if_within(GArray *events, struct event event, int64_t from, int64_t to)
{
    if (event.thread && event.end >= from && event.start <= to)
        g_array_append_val(events, event);
}

/* Returns the tasks, rejections and spans of the timed part. Each element is a struct event, in
 * order of time. */
static GArray *timed_events(const struct recording *recording)
{
    GArray *events = g_array_new(false, false, sizeof(struct event));
    for (size_t i = 0; i < recording->task_count; i++) {
        const struct task_record *task = &recording->tasks[i];
        struct event event = {task->start, task->end, task->start - task->arrival, task->thread,
                              task->rejected ? EVENT_REJECTION : EVENT_TASK};
        keep_if_within(events, event, recording->from, recording->to);
    }
    for (size_t i = 0; i < recording->span_count; i++)
        keep_if_within(events, recording->spans[i], recording->from, recording->to);
    g_array_sort(events, event_compare);
    return events;
}

/* Returns the start of the event that comes `count` events after `time`, or before `time` if
 * `count` is negative. The result is clamped to the trial. */
static int64_t step_from(const struct recording *recording, const GArray *events, int64_t time,
                         int count)
{
    int64_t index = 0;
    while (index < events->len && event_at(events, (guint)index)->start < time)
        index++;
    index += count;
    if (index < 0 || index >= events->len)
        return index < 0 ? recording->from : recording->to;
    return MAX(event_at(events, (guint)index)->start, recording->from);
}

static int by_length(const void *left, const void *right)
{
    const struct episode *a = left, *b = right;
    return (a->to - a->from > b->to - b->from) - (a->to - a->from < b->to - b->from);
}

/* Returns the episode (such as one burst) of median length. The longest episode would only show a
 * stall of the machine. The episode is cut off soon after its last task or thread ends, because a
 * long idle time would take up most of the figure. */
static struct part typical_episode(const struct recording *recording, const GArray *events)
{
    g_array_sort(recording->episodes, by_length);
    struct episode episode =
        g_array_index(recording->episodes, struct episode, recording->episodes->len / 2);
    int64_t last = episode.from;
    for (guint i = 0; i < events->len; i++) {
        const struct event *event = event_at(events, i);
        if (event->kind != EVENT_PARKED && event->start < episode.to)
            last = MAX(last, event->end);
    }
    for (size_t i = 1; i < recording->thread_count; i++) {
        int64_t exit = atomic_load(&recording->threads[i].exit);
        last = exit <= episode.to ? MAX(last, exit) : last;
    }
    int64_t to = MIN(episode.to, last + (last - episode.from) / 20);
    return (struct part){recording->episode_name, episode.from, to};
}

static struct part most_informative_part(const struct recording *recording, const GArray *events,
                                         const struct traits *traits)
{
    if (recording->episodes->len)
        return typical_episode(recording, events);
    if (events->len <= EVENTS_IN_PART)
        return (struct part){"the whole trial", recording->from, recording->to};
    const char *name = "the middle of the trial";
    int64_t focus = event_at(events, events->len / 2)->start, longest_wait = 0;
    for (guint i = 0; traits->times_tasks && i < events->len; i++) {
        const struct event *event = event_at(events, i);
        if (event->kind == EVENT_REJECTION) {
            name = "the first rejection";
            focus = event->start;
            break;
        }
        if (event->kind == EVENT_TASK && event->value > longest_wait) {
            name = "the end of the longest wait";
            focus = event->start;
            longest_wait = event->value;
        }
    }
    int64_t from = step_from(recording, events, focus, -EVENTS_BEFORE_FOCUS);
    return (struct part){name, from, step_from(recording, events, from, EVENTS_IN_PART)};
}

/* Adds the queue's length over the window. If the length changes too often, only its last value in
 * each slice of time is kept. */
static void add_queue(GArray *kept, const struct recording *recording, int64_t from, int64_t to)
{
    g_autoptr(GArray) levels = timeline_levels(recording, TIMELINE_QUEUED);
    const struct level *all = (const void *)levels->data;
    struct event step = {from, from, 0, 0, EVENT_QUEUE};
    guint first = 0, end;
    for (; first < levels->len && all[first].time <= from; first++)
        step.value = all[first].value;
    for (end = first; end < levels->len && all[end].time <= to;)
        end++;
    g_array_append_val(kept, step);
    int64_t slice = end - first > MOST_QUEUE_STEPS ? (to - from) / MOST_QUEUE_STEPS + 1 : 1;
    for (guint i = first; i < end; i++) {
        step = (struct event){all[i].time, all[i].time, all[i].value, 0, EVENT_QUEUE};
        if (i + 1 == end || all[i + 1].time / slice != all[i].time / slice)
            g_array_append_val(kept, step);
    }
}

/* Adds the threads that were alive during the window, and renumbers them. Returns how many of them
 * are producers. */
static int add_threads(GArray *kept, const struct recording *recording, int64_t from, int64_t to)
{
    g_autofree int *numbers = g_new0(int, recording->thread_count);
    int count = 0, producers = 0;
    for (int of_producers = 1; of_producers >= 0; of_producers--) {
        for (size_t i = 1; i < recording->thread_count; i++) {
            const struct thread_life *life = &recording->threads[i];
            int64_t exit = atomic_load(&life->exit);
            struct event event = {life->start, exit ? exit : recording->to + 1, 0, (int)i,
                                  EVENT_THREAD};
            if (life->is_producer != of_producers || event.end < from || event.start > to)
                continue;
            g_array_append_val(kept, event);
            numbers[i] = ++count;
            producers += of_producers;
        }
    }
    for (guint i = 0; i < kept->len; i++)
        g_array_index(kept, struct event, i).thread = numbers[event_at(kept, i)->thread];
    return producers;
}

/* Returns the lowest worker count just after any worker exited, or -1 if none did. The timeline
 * keeps only peaks, so it would not show such a brief dip. */
static int64_t fewest_workers_after_exit(const struct recording *recording)
{
    g_autoptr(GArray) levels = timeline_levels(recording, TIMELINE_THREADS);
    const struct level *all = (const void *)levels->data;
    int64_t fewest = -1;
    for (guint i = 1; i < levels->len && all[i].time <= recording->to; i++)
        if (all[i].time >= recording->from && all[i].value < all[i - 1].value)
            fewest = fewest < 0 ? all[i].value : MIN(fewest, all[i].value);
    return fewest;
}

struct event_window window_choose(const struct recording *recording, const struct traits *traits)
{
    g_autoptr(GArray) events = timed_events(recording);
    struct part part = most_informative_part(recording, events, traits);
    int64_t from = events->len <= MOST_EVENTS ? recording->from : part.from;
    int64_t to = step_from(recording, events, from, MOST_EVENTS), tasks = 0;
    struct event_window window = {.events = g_array_new(false, false, sizeof(struct event))};
    for (guint i = 0; i < events->len; i++) {
        keep_if_within(window.events, *event_at(events, i), from, to);
        tasks += event_at(events, i)->kind == EVENT_TASK;
    }
    add_queue(window.events, recording, from, to);
    int producers = add_threads(window.events, recording, from, to);
    for (guint i = 0; i < window.events->len; i++) {
        g_array_index(window.events, struct event, i).start -= from;
        g_array_index(window.events, struct event, i).end -= from;
    }
    g_array_sort(window.events, event_compare);

    g_autofree char *name = g_strconcat(part.to > to ? "the start of " : "", part.name, NULL);
    facts_put_text(&window.about, "part", name);
    facts_put_count(&window.about, "part_from_ns", part.from - from);
    facts_put_count(&window.about, "part_to_ns", MIN(part.to, to) - from);
    facts_put_count(&window.about, "from_ns", from - recording->from);
    facts_put_count(&window.about, "length_ns", to - from);
    facts_put_count(&window.about, "producers", producers);
    facts_put_count(&window.about, "trial_ns", recording->to - recording->from);
    facts_put_count(&window.about, "trial_tasks", tasks);
    facts_put_switch(&window.about, "cut_short", recording->cut_short);
    facts_put_switch(&window.about, "part_is_cut", part.to > to);
    int64_t fewest = fewest_workers_after_exit(recording);
    if (fewest >= 0)
        facts_put_count(&window.about, "fewest_workers", fewest);
    return window;
}
