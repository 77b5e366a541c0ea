#include "harness/trial/timeline.h"

#include "harness/trial/threads.h"
#include "workloads/runtime/sampler.h"
#include "workloads/runtime/timing.h"

#include <math.h>

enum { MOST_SAMPLES = 400, FIRST_INTERVAL_NS = 500000 };

struct sample {
    int64_t at;
    int threads;
    struct sampler_reading tasks;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Guards the next three. */
static struct sample samples[MOST_SAMPLES + 1];
static int count; /* 0 outside a timeline. */
static int64_t interval_ns = FIRST_INTERVAL_NS;

/* Drops every other sample when the buffer is full, since a trial's length is not known beforehand.
 * Totals are cumulative, so only a dropped sample's longest latency must be carried into the
 * next. */
static void thin_out(void)
{
    for (int from = 2; from < count; from += 2) {
        int64_t longest =
            MAX(samples[from - 1].tasks.longest_latency_ns, samples[from].tasks.longest_latency_ns);
        samples[from / 2] = samples[from];
        samples[from / 2].tasks.longest_latency_ns = longest;
    }
    count = count / 2 + 1;
    interval_ns *= 2;
}

static void take_sample(void)
{
    if (count > MOST_SAMPLES)
        thin_out();
    samples[count++] = (struct sample){timing_now(), threads_counts().live, sampler_read()};
}

void timeline_begin(void)
{
    pthread_mutex_lock(&lock);
    take_sample();
    pthread_mutex_unlock(&lock);
}

int64_t timeline_sample(void)
{
    pthread_mutex_lock(&lock);
    if (count > 0)
        take_sample();
    int64_t wait_ns = interval_ns;
    pthread_mutex_unlock(&lock);
    return wait_ns;
}

GArray *timeline_end(void)
{
    GArray *timeline = g_array_new(FALSE, FALSE, sizeof(struct timeline_point));
    pthread_mutex_lock(&lock);
    take_sample();
    for (int i = 0; i < count; i++) {
        const struct sampler_reading *now = &samples[i].tasks,
                                     *before = &samples[MAX(0, i - 1)].tasks;
        int64_t timed = now->timed - before->timed;
        int64_t values[TIMELINE_COLUMNS] = {
            [TIMELINE_TIME_NS] = samples[i].at - samples[0].at,
            [TIMELINE_THREADS] = samples[i].threads,
            [TIMELINE_ACTIVE] = now->active,
            [TIMELINE_IN_CALLERS] = now->in_callers,
            [TIMELINE_QUEUED] = now->waiting,
            [TIMELINE_REJECTED] = now->rejected - samples[0].tasks.rejected,
            [TIMELINE_LATENCY_MEAN_NS] =
                timed ? (now->latency_sum_ns - before->latency_sum_ns) / timed : -1,
            [TIMELINE_LATENCY_MAX_NS] = timed ? now->longest_latency_ns : -1,
        };
        struct timeline_point point;
        for (int column = 0; column < TIMELINE_COLUMNS; column++)
            point.values[column] = values[column] < 0 ? NAN : (double)values[column];
        g_array_append_val(timeline, point);
    }
    count = 0;
    pthread_mutex_unlock(&lock);
    return timeline;
}
