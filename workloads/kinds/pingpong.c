/* Each producer submits one task, and waits for the task's answer before it submits the next. */
#include "results/base/error.h"
#include "workloads/runtime/bridge.h"
#include "workloads/runtime/gate.h"

/* A guess at the time of a round trip, used only to fit the schedule to the trial's time. */
enum { NOMINAL_TRIP_NS = 20000 };

struct pingpong {
    int64_t gap_ns, background_ns, lead_in_ns;
    int blocked;
};

static const struct key keys[] = {
    {"gap", KEY_DURATION, OWN_FIELD(struct pingpong, gap_ns), "0", 0, LONGEST_DURATION_NS, NULL,
     "Idle time before each task; 0 finds the worker hot, 1ms finds it parked"},
    {"background", KEY_DURATION, OWN_FIELD(struct pingpong, background_ns), "0", 0,
     LONGEST_DURATION_NS, NULL,
     "Meanwhile, another task computes for this long and resubmits itself, over and over"},
    {"lead-in", KEY_DURATION, OWN_FIELD(struct pingpong, lead_in_ns), "0", 0, LONGEST_DURATION_NS,
     NULL, "For this long before each round trip, the background task does no work"},
    {"blocked", KEY_COUNT, OWN_FIELD(struct pingpong, blocked), "0", 0, POOL_MAX_THREADS - 1, NULL,
     "Workers that stay blocked in other tasks throughout"},
    {0},
};

/* The producer asks the background task for one change at a time, and the task posts `done` once it
 * has made the change. */
enum request { REQUEST_NONE, REQUEST_EMPTY_TURNS, REQUEST_STOP };

/* The background task computes and then resubmits itself, so that the pool always has work of its
 * own. Each run of the task is a turn. The turns are not measured, so the ledger does not count
 * them. They are numbered instead, and the job fails if the pool loses or repeats a turn. */
static struct {
    struct wakeup done;
    /* These two fields are set before the first turn. */
    struct job *job;
    int64_t work_ns;
    int64_t empty_ns;   /* The producer writes this before it stores `request`. */
    atomic_int request; /* Sequentially consistent. */
    /* Only the task uses the rest, and the pool orders one turn before the next. */
    uintptr_t turn;
    int64_t empty_until; /* The turns do no work until this time. It is 0 otherwise. */
} background;

static void take_turn(void *number);

static void submit_turn(void)
{
    if (pool_execute(background.job->pool, take_turn, (void *)background.turn) == 0)
        return;
    job_fail(background.job, STATUS_WRONG,
             "the pool rejected the background task, although its queue had room");
    wakeup_post(&background.done);
}

static void take_turn(void *number)
{
    if ((uintptr_t)number != background.turn) {
        job_fail(background.job, STATUS_WRONG, "the pool ran the background task twice");
        return;
    }
    background.turn++;
    int request = atomic_load(&background.request);
    if (request == REQUEST_STOP) {
        wakeup_post(&background.done);
        return;
    }
    /* The exchange fails if the producer has given up waiting and asked for a stop. */
    if (request == REQUEST_EMPTY_TURNS &&
        atomic_compare_exchange_strong(&background.request, &request, REQUEST_NONE))
        background.empty_until = timing_now() + background.empty_ns;
    if (background.empty_until && timing_now() >= background.empty_until) {
        background.empty_until = 0;
        wakeup_post(&background.done);
    }
    if (!background.empty_until)
        task_compute((double)background.work_ns);
    submit_turn();
}

static void await_change(void)
{
    struct job *job = background.job;
    if (!wakeup_wait(&background.done, job_spin_ns(job, LONGEST_SPIN_NS), job->patience_ns))
        job_fail(job, STATUS_HANG, "the pool accepted the background task, and did not run it");
}

/* Returns once the background task is running. */
static void background_start(struct job *job, int64_t work_ns)
{
    wakeup_init(&background.done);
    background.job = job;
    background.work_ns = work_ns;
    background.empty_ns = background.empty_until = 0;
    atomic_store(&background.request, REQUEST_EMPTY_TURNS);
    submit_turn();
    await_change();
}

/* Makes the background task do no work for this long, and returns when it starts working again.
 * Returns false if the job has failed. */
static bool background_run_empty(int64_t duration_ns)
{
    background.empty_ns = duration_ns;
    atomic_store(&background.request, REQUEST_EMPTY_TURNS);
    await_change();
    return !job_has_failed(background.job);
}

/* Returns once the background task has ended its last turn. */
static void background_stop(void)
{
    atomic_store(&background.request, REQUEST_STOP);
    await_change();
}

struct player {
    struct wakeup answer;
    /* The total time of the round trips. Only this player's producer writes it. */
    int64_t trips_ns;
    /* This id selects the size of the task in flight. The producer writes it before submitting the
     * task. */
    uint64_t size_id;
    /* This flag is written before `answer` is posted, so the producer can then read it. */
    bool rejected;
};

/* These three variables are set before any task exists, so tasks read them without a lock. */
static struct player *players;
static int64_t epoch;
static bool sizes_vary;

static void answer(void *arg)
{
    uint64_t stamp = (uintptr_t)arg;
    struct player *player = &players[stamp_producer(stamp)];
    /* Draw the task's size from size_id, not from the stamp: the stamp holds a time, so each pool
     * would get different sizes. Reading size_id costs a cache miss, so skip the read when all
     * tasks are equal. */
    struct task_times times = task_perform_timed(sizes_vary ? player->size_id : 0);
    /* Answer first, so that updating the ledger is not part of the round trip. */
    wakeup_post(&player->answer);
    task_complete_timed(stamp, epoch + stamp_time(stamp), times);
}

static void answer_rejection(uint64_t stamp)
{
    struct player *player = &players[stamp_producer(stamp)];
    player->rejected = true;
    wakeup_post(&player->answer);
    ledger_reject(stamp, 0);
}

/* Returns the time of the answer, or 0 if none came. A pool that always prefers its workers' own
 * tasks keeps running the background task and never answers, so that failure gets its own
 * message. */
static int64_t await_answer(struct job *job, struct player *player)
{
    const struct pingpong *pingpong = job_params(job);
    if (!pingpong->background_ns)
        return job_await_wakeup(job, &player->answer);
    int64_t now = wakeup_wait(&player->answer, job_spin_ns(job, LONGEST_SPIN_NS), job->patience_ns);
    if (!now)
        job_fail(job, STATUS_HANG,
                 "starvation: a task from outside waited %.1f s behind a task that resubmits "
                 "itself. Give the pool another worker",
                 (double)job->patience_ns / 1e9);
    return now;
}

static void play(void *context, int producer, int64_t start)
{
    (void)start;
    struct job *job = context;
    const struct pingpong *pingpong = job_params(job);
    struct player *player = &players[producer];
    struct tally *own = ledger_tally();
    player->trips_ns = 0;
    player->size_id = job->first_id + producer;
    for (int64_t left = job->operations / job->setting.params.producers; left > 0; left--) {
        job_rest(job, pingpong->gap_ns);
        if (pingpong->lead_in_ns && !background_run_empty(pingpong->lead_in_ns))
            return;
        int64_t sent = timing_now();
        job_submit(job, own, answer, stamp_make(sent - epoch, producer));
        int64_t now = await_answer(job, player);
        if (!now)
            return;
        player->size_id += job->setting.params.producers;
        /* A rejection is not a round trip, so leave its time out. */
        if (player->rejected)
            player->rejected = false;
        else
            player->trips_ns += now - sent;
    }
}

static void play_managed(void *context, int producer, int64_t start)
{
    (void)start;
    const struct pingpong *pingpong = job_params(context);
    players[producer].trips_ns = bridge_round_trips(context, producer, pingpong->gap_ns);
}

static bool prepare(struct workload_params *params, GError **error)
{
    const struct pingpong *pingpong = workload_own(params);
    if (!pingpong->background_ns)
        return !pingpong->lead_in_ns ||
               input_error(error,
                           "lead-in is for a background task; add one, as in background=1ms");
    if (params->memory)
        return input_error(error, "the background task has no working set; leave out memory");
    params->profile.operation_ns =
        workload_task_ns(params) + (double)(pingpong->background_ns + pingpong->lead_in_ns);
    return true;
}

/* Returns how many threads the pool starts while its queue has room. */
static int threads_without_queueing(const struct workload_setting *setting)
{
    const struct pool_config *config = &setting->config;
    if (!(setting->design->abilities & POOL_SIZED))
        return workload_ideal_workers(setting);
    return config->grow == POOL_THREADS_FIRST ? config->max : MAX(config->core, 1);
}

static const char *unsupported(const struct workload_setting *setting)
{
    const struct pingpong *pingpong = workload_own(&setting->params);
    const struct pool_config *config = &setting->config;
    unsigned abilities = setting->design->abilities;
    if (!pingpong->background_ns && !pingpong->blocked)
        return NULL;
    if (!(abilities & POOL_THREADS))
        return "it has no threads for blocked or background tasks";
    if (config->queue == POOL_QUEUE_HANDOFF || config->capacity < MAX(pingpong->blocked, 2) ||
        config->max_wait_ns || config->codel_ns)
        return "blocked and background tasks must not be rejected; give the pool a queue that "
               "holds them all, and leave out max-wait and codel";
    if (threads_without_queueing(setting) <= pingpong->blocked)
        return "no worker would be left for the round trips; make workers larger than blocked";
    if (!pingpong->background_ns)
        return NULL;
    if (abilities & POOL_FOREIGN)
        return "background is for native pools, and its tasks are in another language";
    if (abilities & POOL_ONE_SUBMITTER)
        return "only the thread that created the pool may submit to it";
    return setting->params.producers > 1
               ? "one thread directs the background task, so producers must be 1"
               : NULL;
}

static struct workload_length length(const struct workload_setting *setting)
{
    const struct workload_params *params = &setting->params;
    const struct pingpong *pingpong = workload_own(params);
    struct workload_length length = {.unit = params->producers};
    /* A round trip behind a background task may take any time, so it cannot be scheduled. */
    if (pingpong->gap_ns > 0 && !pingpong->background_ns) {
        double period_ns = (double)pingpong->gap_ns + workload_task_ns(params) + NOMINAL_TRIP_NS;
        int64_t trips = workload_periods(setting, period_ns, SAMPLES_FOR_P99, 2e9);
        length.scheduled = trips * params->producers;
        length.paced_ns = (double)trips * period_ns;
    }
    return length;
}

/* The blocking tasks end only in tear_down, so no run expects them or counts them. */
static void block_workers(struct job *job, int count)
{
    struct wakeup *all_blocked = gate_close(count);
    if (!job->pool || count == 0)
        return;
    for (int i = 0; i < count; i++)
        job_submit(job, ledger_tally(), gate_task, stamp_make(i, 0));
    /* Thousands of threads may take long to start on a busy machine. */
    if (!wakeup_wait(all_blocked, 0, 2 * job->patience_ns))
        job_fail(job, STATUS_HANG, "the pool did not start %d blocking tasks at once", count);
}

static void set_up(struct job *job)
{
    const struct pingpong *pingpong = job_params(job);
    players = g_aligned_alloc0(job->setting.params.producers, sizeof *players, APART);
    for (int i = 0; i < job->setting.params.producers; i++)
        wakeup_init(&players[i].answer);
    epoch = timing_now();
    sizes_vary = workload_sizes_vary(&job->setting.params);
    job->on_rejection = answer_rejection;
    job_create_pool(job);
    block_workers(job, pingpong->blocked);
}

static double run(struct job *job, int64_t trips)
{
    const struct pingpong *pingpong = job_params(job);
    struct ledger_totals before = ledger_totals();
    job->expected += trips;
    if (pingpong->background_ns)
        background_start(job, pingpong->background_ns);
    if (!job_has_failed(job))
        producers_run(job->producers, job->managed ? play_managed : play, job);
    if (pingpong->background_ns)
        background_stop();
    job_await(job, false);
    int64_t total_ns = 0;
    for (int i = 0; i < job->setting.params.producers; i++)
        total_ns += players[i].trips_ns;
    return job_per_completed(job, total_ns, before);
}

static void tear_down(struct job *job)
{
    gate_open();
    job_destroy_pool(job);
    g_aligned_free(players);
}

const struct workload workload_pingpong = {
    .name = "pingpong",
    .summary = "One task at a time, to a hot or a parked worker",
    .operation = "one round trip, without the gap",
    .traits = {.topic = TOPIC_LATENCY, .times_tasks = true, .producers_wait = true},
    .keys = keys,
    .prepare = prepare,
    .unsupported = unsupported,
    .length = length,
    .set_up = set_up,
    .run = run,
    .tear_down = tear_down,
};
