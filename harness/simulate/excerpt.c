#include "harness/simulate/excerpt.h"

#include "results/model/metrics.h"

#include <math.h>

/* These space out the untimed tasks. TAKEN_GAP_NS gives a thread time to take a task, QUEUED_GAP_NS
 * follows a task that only joins the queue, and REST_NS lets the pool go quiet. */
static const double TAKEN_GAP_NS = 200e3, QUEUED_GAP_NS = 5e3, REST_NS = 20e6;
/* With sparse traffic, a span may need to be much longer than a minute to hold enough tasks. To
 * save time, the replay of a long span cuts each idle gap to LONGEST_IDLE_NS. */
static const double LONG_SPAN_NS = 1.1 * MINUTE_NS, LONGEST_IDLE_NS = 5e6;
/* After its last task starts, a replay lets running tasks go on for at least this long. */
static const double LEAST_GRACE_NS = 10e9;

struct composer {
    struct span span;
    bool work_as_sleep;
    GArray *outcomes; /* Each task that ends in the span or later has a struct task_outcome. */
    GArray *tasks;
    double now; /* The current time in the replay. */
};

static void observe(void *data, const struct task_outcome *outcome)
{
    struct composer *composer = data;
    if (outcome->task.id >= composer->span.first || outcome->finish > composer->span.from_ns)
        g_array_append_vals(composer->outcomes, outcome, 1);
}

/* Simulates up to the span's end. Returns the pool's thread count at the span's start. */
static int simulate(const struct scenario *scenario, struct composer *composer)
{
    struct simulation *simulation = simulation_new(&scenario->pool, observe, composer);
    int threads = 0;
    for (size_t i = 0; i < composer->span.end; i++) {
        if (i == composer->span.first && i > 0) {
            simulation_advance(simulation, composer->span.from_ns);
            threads = simulation_counts(simulation)->threads;
        }
        struct simulated_task task = traffic_task(&scenario->traffic, i);
        simulation_submit(simulation, &task);
    }
    simulation_drain(simulation);
    simulation_free(simulation);
    return threads;
}

static void add(struct composer *composer, double work, double sleep, double gap_ns)
{
    struct trace_task task = {llrint(composer->now), llrint(work), llrint(sleep)};
    g_array_append_val(composer->tasks, task);
    composer->now += gap_ns;
}

static void add_whole(struct composer *composer, const struct task_outcome *outcome, double gap_ns)
{
    const struct simulated_task *task = &outcome->task;
    if (composer->work_as_sleep)
        add(composer, 0, fmax(outcome->finish - outcome->start, task->work + task->sleep), gap_ns);
    else
        add(composer, task->work, task->sleep, gap_ns);
}

/* Adds tasks that make the pool start `threads` threads, each by keeping one thread busy. To grow
 * past core, the pool may first need its queue filled. */
static void start_threads(struct composer *composer, const struct pool_config *config, int threads)
{
    int before_queue = MAX(config->core, 1);
    bool fills = threads > before_queue && config->grow == POOL_QUEUE_FIRST &&
                 config->queue != POOL_QUEUE_HANDOFF;
    int fillers = fills ? config->capacity : 0;
    double release = threads * TAKEN_GAP_NS + fillers * QUEUED_GAP_NS + 2 * REST_NS;
    for (int i = 0; i < threads; i++) {
        composer->now += i == before_queue ? REST_NS : 0;
        for (int j = 0; i == before_queue && j < fillers; j++)
            add(composer, 0, 0, QUEUED_GAP_NS);
        add(composer, 0, release - composer->now, TAKEN_GAP_NS);
    }
    composer->now = release + fillers * QUEUED_GAP_NS + REST_NS;
}

static const struct task_outcome *outcome_at(const struct composer *composer, guint index)
{
    return &g_array_index(composer->outcomes, struct task_outcome, index);
}

/* Adds the first `count` outcomes: tasks from before the span that are still running or queued. */
static void add_earlier_tasks(struct composer *composer, guint count)
{
    const double from_ns = composer->span.from_ns;
    double begins = composer->now + REST_NS;
    for (guint i = 0; i < count; i++)
        begins += outcome_at(composer, i)->start <= from_ns ? TAKEN_GAP_NS : QUEUED_GAP_NS;
    for (guint i = 0; i < count; i++) {
        const struct task_outcome *outcome = outcome_at(composer, i);
        if (outcome->start <= from_ns)
            add(composer, 0, begins - composer->now + outcome->finish - from_ns, TAKEN_GAP_NS);
    }
    composer->now += REST_NS;
    for (guint i = 0; i < count; i++) {
        const struct task_outcome *outcome = outcome_at(composer, i);
        /* Replace a task that the simulation dropped with an empty one. In the replay it has not
         * waited as long, so the real pool might run it instead of dropping it. */
        if (outcome->fate == FATE_REJECTED)
            add(composer, 0, 0, QUEUED_GAP_NS);
        else if (outcome->start > from_ns)
            add_whole(composer, outcome, QUEUED_GAP_NS);
    }
}

static void add_span(struct composer *composer, guint first, bool skips_idle_time)
{
    double previous = composer->span.from_ns, busy_until = previous;
    for (guint i = 0; i < composer->outcomes->len; i++) {
        const struct task_outcome *outcome = outcome_at(composer, i);
        double arrival = outcome->task.arrival;
        if (i >= first) {
            double until = skips_idle_time ? fmin(arrival, busy_until + LONGEST_IDLE_NS) : arrival;
            composer->now += until - previous;
            previous = arrival;
            add_whole(composer, outcome, 0);
        }
        busy_until = fmax(busy_until, outcome->finish);
    }
}

/* Returns a length to which long tasks can be cut without changing the verdict: a task that long
 * already exceeds every limit. Returns INFINITY if the target limits a mean or a maximum. */
static double decisive_length_ns(const struct scenario *scenario)
{
    const struct target *target = scenario->target;
    double length_ns = fmax(LEAST_GRACE_NS, 2 * scenario->traffic.deadline_ns);
    for (int i = 0; i < target->count; i++) {
        const char *metric = target->clauses[i].metric;
        if (metric_percentile(metric) > 0)
            length_ns = fmax(length_ns, 2 * target->clauses[i].limit);
        else if (!g_regex_match_simple("^(wait|tasks|threads)_", metric, 0, 0))
            return INFINITY;
    }
    return length_ns;
}

/* Shortens tasks that run on long after the last task has started, when they no longer delay
 * anything. Otherwise one hour-long download would make every trial last an hour. The first
 * `earlier` outcomes are untimed. */
static void shorten_stragglers(struct composer *composer, guint earlier,
                               const struct scenario *scenario)
{
    struct task_outcome *all = &g_array_index(composer->outcomes, struct task_outcome, 0);
    double last_start = 0, timed_grace_ns = decisive_length_ns(scenario);
    for (guint i = 0; i < composer->outcomes->len; i++)
        last_start = fmax(last_start, all[i].start);
    for (guint i = 0; i < composer->outcomes->len; i++) {
        double end = last_start + (i < earlier ? LEAST_GRACE_NS : timed_grace_ns);
        double excess = fmax(all[i].start + all[i].task.sleep - end, 0);
        all[i].task.sleep -= excess;
        all[i].finish = fmax(all[i].finish - excess, all[i].start);
    }
}

static int by_id(const void *a, const void *b)
{
    uint32_t one = ((const struct task_outcome *)a)->task.id;
    uint32_t other = ((const struct task_outcome *)b)->task.id;
    return (one > other) - (one < other);
}

struct excerpt excerpt_compose(const struct scenario *scenario, struct span span,
                               bool work_as_sleep)
{
    const struct pool_config *config = &scenario->pool.config;
    g_autoptr(GArray) outcomes = g_array_new(false, false, sizeof(struct task_outcome));
    GArray *tasks = g_array_new(false, false, sizeof(struct trace_task));
    struct composer composer = {span, work_as_sleep, outcomes, tasks, 0};
    int threads = simulate(scenario, &composer);
    g_array_sort(outcomes, by_id);
    guint earlier = outcomes->len - (guint)(span.end - span.first);
    shorten_stragglers(&composer, earlier, scenario);
    start_threads(&composer, config, threads);
    add_earlier_tasks(&composer, earlier);
    size_t leading = tasks->len;
    bool never_shrinks = scenario->threads <= config->core && !config->core_timeout;
    add_span(&composer, earlier, never_shrinks && span.to_ns - span.from_ns > LONG_SPAN_NS);
    return (struct excerpt){tasks, leading};
}
