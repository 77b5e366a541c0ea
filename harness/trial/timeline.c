#include "harness/trial/timeline.h"

#include <math.h>
#include <stdatomic.h>

/* A timeline has about one interval for every two pixels of a figure. */
enum { INTERVALS = 400 };

static void add_interval(GArray *changes, int64_t from, int64_t to)
{
    const struct level both[] = {{from, 1}, {to, -1}};
    if (from < to)
        g_array_append_vals(changes, both, 2);
}

/* Orders changes by time. At equal times, decreases come before increases. */
static int by_time(const void *left, const void *right)
{
    const struct level *a = left, *b = right;
    return a->time != b->time ? (a->time < b->time ? -1 : 1) : (int)(a->value - b->value);
}

GArray *timeline_levels(const struct recording *recording, enum timeline_column column)
{
    GArray *levels = g_array_new(false, false, sizeof(struct level));
    for (size_t i = 1; column == TIMELINE_THREADS && i < recording->thread_count; i++) {
        const struct thread_life *life = &recording->threads[i];
        int64_t exit = atomic_load(&life->exit);
        if (!life->is_producer)
            add_interval(levels, life->start, exit ? exit : INT64_MAX);
    }
    for (size_t i = 0; column != TIMELINE_THREADS && i < recording->task_count; i++) {
        const struct task_record *task = &recording->tasks[i];
        bool in_caller = recording->threads[task->thread].is_producer;
        if (column == TIMELINE_QUEUED)
            add_interval(levels, task->accepted, task->taken);
        else if (!task->nested && in_caller == (column == TIMELINE_IN_CALLERS))
            add_interval(levels, task->start, task->end);
    }
    g_array_sort(levels, by_time);
    for (guint i = 1; i < levels->len; i++)
        g_array_index(levels, struct level, i).value +=
            g_array_index(levels, struct level, i - 1).value;
    /* Cap the queue length at its capacity. A thread may be preempted between taking a task and
     * recording that it did, so the task seems to be still queued. */
    for (guint i = 0; column == TIMELINE_QUEUED && i < levels->len; i++) {
        int64_t *value = &g_array_index(levels, struct level, i).value;
        *value = MIN(*value, recording->capacity);
    }
    return levels;
}

/* Returns the index of the point whose interval contains `time`, or -1. Point 0 is the trial's
 * first instant. */
static int point_of(const struct recording *recording, int64_t time)
{
    if (time <= recording->from || time > recording->to)
        return -1;
    double share = (double)(time - recording->from) / (double)(recording->to - recording->from);
    return (int)ceil(INTERVALS * share);
}

/* Gives each point the peak value of the interval before it, so that no short spike is lost. */
static void put_peaks(struct timeline_point *points, const struct recording *recording,
                      enum timeline_column column)
{
    g_autoptr(GArray) levels = timeline_levels(recording, column);
    const struct level *all = (const void *)levels->data;
    int64_t value = 0;
    for (guint point = 0, i = 0; point <= INTERVALS; point++) {
        int64_t peak = value,
                end = recording->from + (int64_t)points[point].values[TIMELINE_TIME_NS];
        for (; i < levels->len && all[i].time <= end; i++) {
            value = all[i].value;
            peak = point ? MAX(peak, value) : value;
        }
        points[point].values[column] = (double)peak;
    }
}

static void put_tasks(struct timeline_point *points, const struct recording *recording,
                      bool times_tasks)
{
    double finished[INTERVALS + 1] = {0};
    for (size_t i = 0; i < recording->task_count; i++) {
        const struct task_record *task = &recording->tasks[i];
        int arrived = point_of(recording, task->arrival), ended = point_of(recording, task->end);
        if (arrived >= 0)
            points[arrived].values[TIMELINE_ARRIVED]++;
        if (ended >= 0 && task->rejected) {
            points[ended].values[TIMELINE_REJECTED]++;
        } else if (ended >= 0 && times_tasks) {
            double *values = points[ended].values, latency = (double)(task->end - task->arrival);
            finished[ended]++;
            values[TIMELINE_LATENCY_MEAN_NS] += latency;
            values[TIMELINE_LATENCY_MAX_NS] = fmax(values[TIMELINE_LATENCY_MAX_NS], latency);
        }
    }
    for (int i = 0; i <= INTERVALS; i++) {
        double *values = points[i].values;
        values[TIMELINE_ARRIVED] += i ? points[i - 1].values[TIMELINE_ARRIVED] : 0;
        values[TIMELINE_REJECTED] += i ? points[i - 1].values[TIMELINE_REJECTED] : 0;
        if (finished[i] > 0)
            values[TIMELINE_LATENCY_MEAN_NS] /= finished[i];
        else
            values[TIMELINE_LATENCY_MEAN_NS] = values[TIMELINE_LATENCY_MAX_NS] = NAN;
    }
}

GArray *timeline_derive(const struct recording *recording, bool times_tasks)
{
    GArray *timeline = g_array_new(false, true, sizeof(struct timeline_point));
    struct timeline_point *points = (void *)g_array_set_size(timeline, INTERVALS + 1)->data;
    for (int i = 0; i <= INTERVALS; i++)
        points[i].values[TIMELINE_TIME_NS] =
            round((double)(recording->to - recording->from) * i / INTERVALS);
    for (enum timeline_column column = TIMELINE_THREADS; column <= TIMELINE_QUEUED; column++)
        put_peaks(points, recording, column);
    put_tasks(points, recording, times_tasks);
    return timeline;
}
