#include "harness/trial/timeline.h"

#include "harness/trial/threads.h"
#include "workloads/runtime/sampler.h"
#include "workloads/runtime/timing.h"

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

/* A trial's length is not known beforehand, so a full buffer keeps every other sample. The totals
 * in the next one cover a sample that goes, but for its longest latency. */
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

/* A negative value is one that the sample lacks. */
static void append(json_object *timeline, const char *column, int64_t value)
{
    if (!json_object_object_get(timeline, column))
        json_object_object_add(timeline, column, json_object_new_array());
    json_object_array_add(json_object_object_get(timeline, column),
                          value < 0 ? NULL : json_object_new_int64(value));
}

json_object *timeline_end(void)
{
    json_object *timeline = json_object_new_object();
    pthread_mutex_lock(&lock);
    take_sample();
    for (int i = 0; i < count; i++) {
        const struct sampler_reading *now = &samples[i].tasks,
                                     *before = &samples[MAX(0, i - 1)].tasks;
        int64_t timed = now->timed - before->timed;
        append(timeline, "time_ns", samples[i].at - samples[0].at);
        append(timeline, "threads", samples[i].threads);
        append(timeline, "active", now->active);
        append(timeline, "in_callers", now->in_callers);
        append(timeline, "queued", now->waiting);
        append(timeline, "rejected", now->rejected - samples[0].tasks.rejected);
        append(timeline, "latency_mean_ns",
               timed ? (now->latency_sum_ns - before->latency_sum_ns) / timed : -1);
        append(timeline, "latency_max_ns", timed ? now->longest_latency_ns : -1);
    }
    count = 0;
    pthread_mutex_unlock(&lock);
    return timeline;
}
