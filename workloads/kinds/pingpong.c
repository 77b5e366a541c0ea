/* Each producer submits one task, and waits for the task's answer before it submits the next. */
#include "workloads/runtime/bridge.h"

/* A guess at the time of a round trip, used only to fit the schedule to the trial's time. */
enum { NOMINAL_TRIP_NS = 20000 };

struct pingpong {
    int64_t gap_ns;
};

static const struct key keys[] = {
    {"gap", KEY_DURATION, OWN_FIELD(struct pingpong, gap_ns), "0", 0, LONGEST_DURATION_NS, NULL,
     "Idle time before each task; 0 finds the worker hot, 1ms finds it parked"},
    {0},
};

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
        int64_t sent = timing_now();
        job_submit(job, own, answer, stamp_make(sent - epoch, producer));
        int64_t now = job_await_wakeup(job, &player->answer);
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

static struct workload_length length(const struct workload_setting *setting)
{
    const struct workload_params *params = &setting->params;
    const struct pingpong *pingpong = workload_own(params);
    struct workload_length length = {.unit = params->producers};
    if (pingpong->gap_ns > 0) {
        double period_ns = (double)pingpong->gap_ns + workload_task_ns(params) + NOMINAL_TRIP_NS;
        int64_t trips = workload_periods(setting, period_ns, SAMPLES_FOR_P99, 2e9);
        length.scheduled = trips * params->producers;
        length.paced_ns = (double)trips * period_ns;
    }
    return length;
}

static void set_up(struct job *job)
{
    players = g_aligned_alloc0(job->setting.params.producers, sizeof *players, APART);
    for (int i = 0; i < job->setting.params.producers; i++)
        wakeup_init(&players[i].answer);
    epoch = timing_now();
    sizes_vary = workload_sizes_vary(&job->setting.params);
    job->on_rejection = answer_rejection;
    job_create_pool(job);
}

static double run(struct job *job, int64_t trips)
{
    struct ledger_totals before = ledger_totals();
    job->expected += trips;
    producers_run(job->producers, job->managed ? play_managed : play, job);
    job_await(job, false);
    int64_t total_ns = 0;
    for (int i = 0; i < job->setting.params.producers; i++)
        total_ns += players[i].trips_ns;
    return job_per_completed(job, total_ns, before);
}

static void tear_down(struct job *job)
{
    job_destroy_pool(job);
    g_aligned_free(players);
}

const struct workload workload_pingpong = {
    .name = "pingpong",
    .summary = "One task at a time, to a hot or a parked worker",
    .operation = "one round trip, without the gap",
    .traits = {.topic = TOPIC_LATENCY, .times_tasks = true, .producers_wait = true},
    .keys = keys,
    .length = length,
    .set_up = set_up,
    .run = run,
    .tear_down = tear_down,
};
