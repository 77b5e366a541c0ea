/* An open loop: tasks arrive on a fixed schedule, however slow the pool is. Latency counts from the
 * scheduled arrival, so it includes any time by which the producer was late. */
#include "results/base/error.h"
#include "results/model/metrics.h"
#include "workloads/runtime/bridge.h"
#include "workloads/runtime/subtasks.h"

enum arrival { ARRIVAL_POISSON, ARRIVAL_CONSTANT };
static const char *const arrivals[] = {"poisson", "constant", NULL};

struct open {
    double load;
    enum arrival arrival;
    int64_t stall_ns;
};

static const struct key keys[] = {
    {"rate", KEY_RATE, PROFILE_FIELD(rate), "10000", 0.01, 1e8, NULL,
     "Arrivals per second, from all the producers together"},
    {"load", KEY_PERCENT, OWN_FIELD(struct open, load), NULL, 1e-4, 100, NULL,
     "In place of rate: this share of what the workers could serve with no overhead"},
    {"arrival", KEY_CHOICE, OWN_FIELD(struct open, arrival), "poisson", 0, 0, arrivals,
     "Random or even gaps between arrivals"},
    {"stall", KEY_DURATION, OWN_FIELD(struct open, stall_ns), "0", 0, LONGEST_DURATION_NS, NULL,
     "Hold the producers up for this long, once, half-way through"},
    {"surge", KEY_FACTOR, PROFILE_FIELD(surge.factor), NULL, 1, 1000, NULL,
     "The rate is this many times as high at the start of each surge-period"},
    {"surge-length", KEY_DURATION, PROFILE_FIELD(surge.length_ns), NULL, 1000, LONGEST_DURATION_NS,
     NULL, "How long each surge lasts; by default a tenth of surge-period"},
    {"surge-period", KEY_DURATION, PROFILE_FIELD(surge.period_ns), NULL, 10000, LONGEST_DURATION_NS,
     NULL,
     "The time from the start of one surge to the next; by default 1 s, or ten times surge-length"},
    DEADLINE_KEY,
    SUBTASKS_KEY,
    {0},
};

enum { BINS = 200 };
/* A pool has recovered from a surge once this share of the tasks is on time. */
static const double RECOVERED_SHARE = 0.9;

/* Counts tasks by when they arrive, to show how long the pool takes to recover from a surge. The
 * time between two surges is divided into BINS bins, and every period adds to the same bins. */
static struct {
    /* This is set while no task exists. Its factor is 0 if recovery is not measured. */
    alignas(APART) struct surge surge;
    /* Relaxed: these counters are read only after every task has settled. */
    alignas(APART) _Atomic int64_t arrived[BINS], on_time[BINS];
} recovery;

static void count_in_bin(_Atomic int64_t *bins, int64_t arrival_ns)
{
    const struct surge *surge = &recovery.surge;
    if (surge->factor == 0)
        return;
    int64_t since_surge = arrival_ns % surge->period_ns - surge->length_ns;
    if (since_surge >= 0)
        atomic_fetch_add_explicit(&bins[since_surge * BINS / (surge->period_ns - surge->length_ns)],
                                  1, memory_order_relaxed);
}

/* Returns the time from the end of a surge until arriving tasks are on time again. If the pool
 * never recovers, returns the whole time until the next surge.
 *
 * `shortfall` accumulates how far the on-time tasks fall below RECOVERED_SHARE. It rises while the
 * pool is behind and falls afterwards, so its peak marks the recovery. A few late tasks after the
 * recovery do not move the peak. */
static double surge_recovery_ns(void)
{
    double shortfall = 0, peak = 0;
    int bins = 0;
    for (int i = 0; i < BINS; i++) {
        shortfall += RECOVERED_SHARE * (double)recovery.arrived[i] - (double)recovery.on_time[i];
        if (shortfall > 0 && shortfall >= peak) {
            peak = shortfall;
            bins = i + 1;
        }
    }
    return (double)(recovery.surge.period_ns - recovery.surge.length_ns) * bins / BINS;
}

/* The time at which the schedule began. Every producer stores the same value before its first task,
 * and the pool orders that store before the task. So relaxed accesses are enough. */
static _Atomic int64_t epoch;

static void finish(uint64_t stamp, struct task_times times)
{
    int64_t arrival = atomic_load_explicit(&epoch, memory_order_relaxed) + stamp_time(stamp);
    if (ledger_is_on_time(times.finish - arrival))
        count_in_bin(recovery.on_time, stamp_time(stamp));
    task_complete_timed(stamp, arrival, times);
}

static void serve(void *stamp)
{
    finish((uintptr_t)stamp, subtasks_perform_timed((uintptr_t)stamp));
}

static void refuse(uint64_t id)
{
    subtasks_reject(id);
}

static void produce(void *context, int producer, int64_t start)
{
    struct job *job = context;
    const struct workload_params *params = &job->setting.params;
    const struct open *open = workload_own(params);
    const int64_t count = producers_share(job->operations, params->producers, producer);
    const int64_t spin_ns = job_spin_ns(job, ARRIVAL_SPIN_NS);
    const double mean_gap_ns = job_gap_ns(job, 1e9 * params->producers / params->profile.rate);
    const bool poisson = open->arrival == ARRIVAL_POISSON;
    const uint64_t seed = random_at(job->run_seed, producer);
    struct tally *own = ledger_tally();
    atomic_store_explicit(&epoch, start, memory_order_relaxed);

    /* With constant gaps, stagger the producers so that their merged arrivals are evenly spaced. */
    double offset_ns = poisson ? 0 : -mean_gap_ns * producer / params->producers;
    for (int64_t i = 0; i < count; i++) {
        offset_ns += mean_gap_ns * (poisson ? random_exponential(random_at(seed, i)) : 1);
        int64_t due = start + (int64_t)surge_arrival_ns(params->profile.surge, offset_ns);
        bool stalls = i == count / 2 && !job->warming_up;
        int64_t now = timing_wait_until(due + (stalls ? open->stall_ns : 0), spin_ns);
        uint64_t stamp = stamp_make(due - start, producer);
        bridge_submit(job, own, serve, stamp, stamp, (struct task_size){0});
        ledger_time_submission(due, now);
        count_in_bin(recovery.arrived, due - start);
    }
}

static bool prepare_surge(struct surge *surge, GError **error)
{
    enum { LENGTHS_IN_PERIOD = 10 };
    if (surge->factor == 0)
        return !(surge->length_ns || surge->period_ns) ||
               input_error(error,
                           "surge-length and surge-period need a surge; add one, such as surge=3");
    if (!surge->period_ns)
        surge->period_ns = surge->length_ns ? LENGTHS_IN_PERIOD * surge->length_ns : 1000000000;
    if (!surge->length_ns)
        surge->length_ns = surge->period_ns / LENGTHS_IN_PERIOD;
    return surge->length_ns < surge->period_ns ||
           input_error(error, "a surge must end before the next begins; make surge-length shorter "
                              "than surge-period");
}

static bool prepare(struct workload_params *params, GError **error)
{
    const struct open *open = workload_own(params);
    struct workload_profile *profile = &params->profile;
    if (open->load > 0) {
        double task_ns = workload_task_ns(params) * (1 + profile->subtasks);
        profile->rate = open->load * params->workers * 1e9 / task_ns;
        if (task_ns == 0)
            return input_error(
                error, "load is a share of what the workers could serve, which has no limit "
                       "for empty tasks; give the tasks some work or sleep, or give a rate");
        if (!(profile->rate >= keys->min && profile->rate <= keys->max))
            return input_error(
                error,
                "that load is %.3g arrivals a second, and the rate must be from %g to %g; "
                "change load, work or sleep",
                profile->rate, keys->min, keys->max);
    }
    return prepare_surge(&profile->surge, error);
}

static struct workload_length length(const struct workload_setting *setting)
{
    const struct open *open = workload_own(&setting->params);
    const struct surge surge = setting->params.profile.surge;
    double gap_ns = 1e9 / setting->params.profile.rate / surge_mean_factor(surge);
    double for_goodput =
        DEADLINES_FOR_GOODPUT * (double)setting->params.profile.deadline_ns / gap_ns;
    int64_t tasks =
        workload_periods(setting, gap_ns, llround(fmax(SAMPLES_FOR_P99, for_goodput)), 10e9);
    /* Round to whole periods, because a partial period would contain too much or too little of the
     * surge. */
    if (surge.factor > 0) {
        double in_period = (double)surge.period_ns / gap_ns;
        tasks = llround(fmax(fmax(round((double)tasks / in_period), 1) * in_period, 2));
    }
    return (struct workload_length){
        .unit = 1,
        .scheduled = tasks,
        .paced_ns = (double)tasks * gap_ns + (double)open->stall_ns,
    };
}

/* Hashes a stamp, because a user's task may choose its input from the low bits, which hardly vary
 * in a stamp. */
static uint64_t scatter(uint64_t stamp)
{
    return random_at(0, stamp);
}

static void set_up(struct job *job)
{
    job->task_number = scatter;
    subtasks_configure(job);
    job->on_rejection = refuse;
    job->on_finish = finish;
    job_create_pool(job);
}

static double run(struct job *job, int64_t tasks)
{
    const struct workload_profile *profile = &job->setting.params.profile;
    recovery.surge = profile->deadline_ns ? profile->surge : (struct surge){0};
    for (int i = 0; i < BINS; i++)
        recovery.arrived[i] = recovery.on_time[i] = 0;
    return job_run_for_latency(job, tasks, produce);
}

static void report(const struct job *job, struct facts *figures)
{
    const struct workload_profile *profile = &job->setting.params.profile;
    if (profile->deadline_ns && profile->surge.factor > 0)
        facts_put_number(figures, METRIC_RECOVERY_NS, surge_recovery_ns());
}

const struct workload workload_open = {
    .name = "open",
    .summary = "Latency at an offered rate",
    .operation = "mean latency",
    .traits = {.topic = TOPIC_LATENCY,
               .headline = METRIC_LATENCY_P99_NS,
               .paced = true,
               .times_tasks = true},
    .keys = keys,
    .has_ideal_queue = true,
    .prepare = prepare,
    .length = length,
    .set_up = set_up,
    .run = run,
    .tear_down = job_destroy_pool,
    .report = report,
};
