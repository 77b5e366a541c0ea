/* Each producer submits one task and waits for its answer before the next. */
#include "workloads/runtime/job.h"
#include "workloads/tasks/task.h"

/* A guess at a round trip, used only to fit the schedule to the trial's time. */
enum { NOMINAL_TRIP_NS = 20000 };

static const struct key keys[] = {
    {"gap", KEY_DURATION, WORKLOAD_FIELD(gap_ns), "0", 0, LONGEST_DURATION_NS, NULL,
     "Idle time before each task; 0 finds the worker hot, 1ms finds it parked"},
    {0},
};

struct player {
    struct bell answer;
    int64_t trips_ns; /* Only its producer writes it. */
    uint64_t size_id; /* Of the task in flight; written before it is submitted. */
    bool rejected;    /* Written before the answer rings. */
};

/* Set before any task exists. */
static struct player *players;
static int64_t epoch;
static bool sizes_vary;

static void answer(void *arg)
{
    uint64_t stamp = (uintptr_t)arg;
    struct player *player = &players[stamp_producer(stamp)];
    /* A stamp holds the time, so it would give each pool other sizes. Reading the player's count
     * costs a cache miss, which equal tasks are spared. */
    struct task_times times = task_perform_timed(sizes_vary ? player->size_id : 0);
    /* First, so that the book-keeping is no part of this trip. */
    bell_ring(&player->answer);
    task_complete_timed(stamp, epoch + stamp_time(stamp), times);
}

static void answer_rejection(uint64_t stamp)
{
    struct player *player = &players[stamp_producer(stamp)];
    player->rejected = true;
    bell_ring(&player->answer);
    ledger_reject(stamp, 0);
}

static void play(void *context, int producer, int64_t start)
{
    (void)start;
    struct job *job = context;
    struct player *player = &players[producer];
    struct tally *own = ledger_tally();
    player->trips_ns = 0;
    player->size_id = job->first_id + producer;
    for (int64_t left = job->operations / job->setting.params.producers; left > 0; left--) {
        job_rest(job);
        int64_t sent = timing_now();
        job_submit(job, own, answer, stamp_make(sent - epoch, producer));
        int64_t now = job_await_bell(job, &player->answer);
        if (!now)
            return;
        player->size_id += job->setting.params.producers;
        /* A rejection is quick, but it is no round trip. */
        if (player->rejected)
            player->rejected = false;
        else
            player->trips_ns += now - sent;
    }
}

/* The foreign runtime plays and times the trips, and the books are made up after each batch. Its
 * warm-up leaves out the gaps, or its compiler would never see enough trips. */
static void play_foreign(void *context, int producer, int64_t start)
{
    (void)start;
    struct job *job = context;
    const struct workload_params *params = &job->setting.params;
    struct foreign_trip trips[1024];
    int64_t batch = params->gap_ns > 0 ? 1 : G_N_ELEMENTS(trips);
    struct foreign_series series = {job->first_id + producer, params->producers, 0};
    players[producer].trips_ns = 0;
    for (int64_t left = job->operations / params->producers; left > 0; left -= series.count) {
        if (!job->warming_up)
            job_rest(job);
        series.first += series.stride * series.count;
        series.count = MIN(left, batch);
        ledger_submit_series(series.first, series.stride, series.count);
        int64_t cpu_before = timing_thread_cpu();
        if (!job->foreign->play(job->pool, series, job_spin_ns(job, LONGEST_SPIN_NS),
                                job_patience_ns(params), trips)) {
            job_stall(job);
            return;
        }
        int64_t waited_ns = timing_thread_cpu() - cpu_before;
        for (const struct foreign_trip *trip = trips; trip < trips + series.count; trip++) {
            waited_ns -= trip->submitted - trip->sent;
            if (trip->start) {
                ledger_time_task(trip->sent, trip->start, trip->finish);
                players[producer].trips_ns += trip->answered - trip->sent;
            }
        }
        timing_add_wait(MAX(waited_ns, 0));
    }
}

static struct workload_length length(const struct workload_setting *setting)
{
    const struct workload_params *params = &setting->params;
    struct workload_length length = {.granule = params->producers};
    if (params->gap_ns > 0) {
        double period_ns = (double)params->gap_ns + workload_task_ns(params) + NOMINAL_TRIP_NS;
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
        bell_init(&players[i].answer);
    epoch = timing_now();
    sizes_vary = workload_sizes_vary(&job->setting.params);
    job->on_rejection = answer_rejection;
    job_create_pool(job);
}

static double run(struct job *job, int64_t trips)
{
    struct ledger_totals before = ledger_totals();
    job->expected += trips;
    producers_run(job->team, job->foreign ? play_foreign : play, job);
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
    .keys = keys,
    .times_tasks = true,
    .length = length,
    .has_foreign_tasks = true,
    .set_up = set_up,
    .run = run,
    .tear_down = tear_down,
};
