#include "harness/simulate/forecast.h"

#include "results/model/histogram.h"
#include "results/model/metrics.h"

#include <math.h>
#include <string.h>

/* A pool with this many tasks queued counts as overloaded, which bounds the simulation's memory. */
enum { LONGEST_QUEUE = 1000000 };

enum quantity {
    WAIT,
    SERVICE,
    LATENCY,
    TIMINGS,
    REJECTED = TIMINGS,
    CALLER_RAN,
    ON_TIME,
    PEAK,
    CREATED
};
enum { MEAN = 0, MAXIMUM = 100 };

struct source {
    const char *metric;
    enum quantity quantity;
    double percentile;
};

#define TIMING(name)                                                            \
    {METRIC_##name##_MEAN_NS, name, MEAN}, {METRIC_##name##_P50_NS, name, 50},  \
        {METRIC_##name##_P90_NS, name, 90}, {METRIC_##name##_P99_NS, name, 99}, \
        {METRIC_##name##_P999_NS, name, 99.9},                                  \
    {                                                                           \
        METRIC_##name##_MAX_NS, name, MAXIMUM                                   \
    }

static const struct source sources[] = {
    TIMING(WAIT),
    TIMING(SERVICE),
    TIMING(LATENCY),
    {METRIC_REAL_TIME, LATENCY, MEAN},
    {METRIC_TASKS_REJECTED, REJECTED, 0},
    {METRIC_TASKS_CALLER_RAN, CALLER_RAN, 0},
    {METRIC_TASKS_ON_TIME, ON_TIME, 0},
    {METRIC_THREADS_PEAK, PEAK, 0},
    {METRIC_THREADS_CREATED, CREATED, 0},
};

/* The running totals of a period. They are kept until the period's last task has finished. */
struct account {
    struct histogram *timings[TIMINGS];
    size_t settled;
    double counts[CREATED + 1];
};

struct judge {
    const struct target *target;
    const struct source *sources[TARGET_MAX_CLAUSES + 1]; /* NULL if a clause is not simulated. */
    bool keeps[TIMINGS];
    struct account *accounts;
    struct forecast forecast;
    double give_up, deadline_ns;
    bool any_rejected;
};

static const struct source *source_of(const char *metric)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        if (strcmp(sources[i].metric, metric) == 0)
            return &sources[i];
    return NULL;
}

bool forecast_covers(const char *metric)
{
    return source_of(metric) != NULL;
}

static struct period *period_at(const struct forecast *forecast, guint index)
{
    return &g_array_index(forecast->periods, struct period, index);
}

static double value_of(const struct account *account, const struct source *source)
{
    if (source->quantity >= TIMINGS)
        return account->counts[source->quantity];
    const struct histogram *timings = account->timings[source->quantity];
    if (!timings)
        return NAN;
    double ns = source->percentile == MEAN
                    ? histogram_mean(timings)
                    : (double)histogram_percentile(timings, source->percentile);
    /* A histogram records a time of zero as 1 ns, which is its lowest value. */
    return ns > 1 ? ns : 0;
}

static void account_clear(struct account *account)
{
    for (int i = 0; i < TIMINGS; i++)
        g_clear_pointer(&account->timings[i], histogram_free);
}

static bool is_harder(const struct target *target, const struct period *one,
                      const struct period *other)
{
    if (one->contended != other->contended)
        return one->contended;
    double excess =
        target_distance(target, &one->reading) - target_distance(target, &other->reading);
    if (one->contended && excess != 0)
        return excess > 0;
    return one->task_ns * (other->span.to_ns - other->span.from_ns) >
           other->task_ns * (one->span.to_ns - one->span.from_ns);
}

/* Stores the clause's value for one period in `reading`, and returns whether the clause holds. */
static bool judge_clause(struct judge *judge, int index, const struct account *account,
                         struct reading *reading)
{
    const struct clause *clause = &judge->target->clauses[index];
    double value = judge->sources[index] ? value_of(account, judge->sources[index]) : NAN;
    value /= clause->is_share ? (double)account->settled : 1;
    double *worst = &judge->forecast.worst.values[index];
    *worst = clause->relation > TARGET_EQUAL ? fmin(*worst, value) : fmax(*worst, value);
    reading->values[index] = value;
    return isnan(value) || clause_holds(clause, value);
}

static void close_period(struct judge *judge, guint index)
{
    struct forecast *forecast = &judge->forecast;
    struct account *account = &judge->accounts[index];
    struct period *period = period_at(forecast, index);
    struct reading *reading = &period->reading;
    reading->threads = account->counts[PEAK];
    reading->completed = (double)account->settled - account->counts[REJECTED];
    reading->rejected_share = account->counts[REJECTED] / (double)account->settled;
    period->latency_p99_ns = value_of(account, source_of(METRIC_LATENCY_P99_NS));
    bool met = true;
    for (int i = 0; i < judge->target->count; i++)
        met &= judge_clause(judge, i, account, reading);
    account_clear(account);

    judge->any_rejected |= reading->rejected_share > 0;
    forecast->worst.threads = fmax(forecast->worst.threads, reading->threads);
    forecast->worst.completed = fmax(forecast->worst.completed, reading->completed);
    forecast->worst.rejected_share = fmax(forecast->worst.rejected_share, reading->rejected_share);
    forecast->met &= met;
    forecast->threads_would_help &= met || period->contended;
    forecast->cut_short |= !met && target_distance(judge->target, reading) >= judge->give_up;
    if (is_harder(judge->target, period, period_at(forecast, forecast->hardest)))
        forecast->hardest = index;
}

static void observe(void *data, const struct task_outcome *outcome)
{
    struct judge *judge = data;
    const struct simulated_task *task = &outcome->task;
    struct account *account = &judge->accounts[task->period];
    struct period *period = period_at(&judge->forecast, task->period);
    const double timings[TIMINGS] = {outcome->start - task->arrival,
                                     outcome->finish - outcome->start,
                                     outcome->finish - task->arrival};
    for (int i = 0; i < TIMINGS && outcome->fate != FATE_REJECTED; i++) {
        if (!judge->keeps[i])
            continue;
        if (!account->timings[i])
            account->timings[i] = histogram_new();
        histogram_record(account->timings[i], (int64_t)MIN(timings[i], 0x1p62));
    }
    if (outcome->fate != FATE_RAN)
        account->counts[outcome->fate == FATE_REJECTED ? REJECTED : CALLER_RAN]++;
    account->counts[ON_TIME] +=
        outcome->fate != FATE_REJECTED && timings[LATENCY] <= judge->deadline_ns;
    period->contended |= outcome->fate != FATE_RAN || timings[WAIT] > 0;
    period->task_ns +=
        MIN(task->work + task->sleep, MAX(period->span.to_ns - period->span.from_ns, MINUTE_NS));
    if (++account->settled == period->span.end - period->span.first)
        close_period(judge, task->period);
}

static void submit_period(struct judge *judge, const struct traffic *traffic,
                          struct simulation *simulation, guint index)
{
    struct forecast *forecast = &judge->forecast;
    const struct simulation_counts *counts = simulation_counts(simulation);
    const struct span span = period_at(forecast, index)->span;
    double *tallied = judge->accounts[index].counts;
    for (size_t i = span.first; i < span.end && counts->queued < LONGEST_QUEUE; i++) {
        struct simulated_task task = traffic_task(traffic, i);
        task.period = index;
        simulation_submit(simulation, &task);
        tallied[PEAK] = MAX(tallied[PEAK], counts->threads);
        tallied[CREATED] = counts->created;
        forecast->peak_queue = MAX(forecast->peak_queue, counts->queued);
    }
    forecast->worst.backlog_grew |= counts->queued >= LONGEST_QUEUE;
    forecast->cut_short |= forecast->worst.backlog_grew;
}

/* Computes utilisation from the means of the task-size distributions. A random sample would
 * understate it, if a few rare, long tasks make up much of the load. */
static double steady_utilisation(const struct scenario *scenario)
{
    const struct traffic *traffic = &scenario->traffic;
    int threads = scenario->threads + (scenario->pool.config.reject == POOL_CALLER_RUNS);
    return traffic->speed * traffic->growth *
           fmax((traffic->steady.work + traffic->steady.sleep * traffic->slowdown) / threads,
                traffic->steady.work / scenario->pool.cpus);
}

static struct judge judge_new(const struct scenario *scenario, const GArray *spans, double give_up)
{
    const struct target *target = scenario->target;
    struct judge judge = {
        .target = target,
        .keeps[LATENCY] = true,
        .accounts = g_new0(struct account, spans->len),
        .forecast = {.periods = g_array_new(false, false, sizeof(struct period)),
                     .met = true,
                     .threads_would_help = true},
        .give_up = give_up,
        .deadline_ns = scenario->traffic.deadline_ns,
    };
    for (int i = 0; i < target->count; i++) {
        const struct source *source = judge.sources[i] = source_of(target->clauses[i].metric);
        if (source && source->quantity < TIMINGS)
            judge.keeps[source->quantity] = true;
        judge.forecast.worst.values[i] = NAN;
    }
    for (guint i = 0; i < spans->len; i++) {
        struct period period = {.span = g_array_index(spans, struct span, i)};
        g_array_append_val(judge.forecast.periods, period);
    }
    return judge;
}

struct forecast forecast_run(const struct scenario *scenario, const GArray *spans, double give_up)
{
    struct judge judge = judge_new(scenario, spans, give_up);
    struct forecast *forecast = &judge.forecast;
    struct simulation *simulation = simulation_new(&scenario->pool, observe, &judge);
    guint submitted = 0;
    while (submitted < spans->len && !forecast->cut_short)
        submit_period(&judge, &scenario->traffic, simulation, submitted++);
    simulation_drain(simulation);
    simulation_free(simulation);
    for (guint i = 0; i < submitted; i++)
        account_clear(&judge.accounts[i]);
    g_free(judge.accounts);

    struct reading *worst = &forecast->worst;
    forecast->cut_short = submitted < spans->len || worst->backlog_grew;
    worst->utilisation = steady_utilisation(scenario);
    worst->backlog_grew |= worst->utilisation >= 1 && !judge.any_rejected;
    forecast->met &= !worst->backlog_grew;
    return *forecast;
}

void forecast_clear(struct forecast *forecast)
{
    g_clear_pointer(&forecast->periods, g_array_unref);
}

const struct period *forecast_hardest(const struct forecast *forecast)
{
    return period_at(forecast, forecast->hardest);
}
