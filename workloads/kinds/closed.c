/* A closed loop: each client submits a task, and waits for it to finish before submitting the next.
 * The load therefore falls when the pool slows down. Each client has its own thread, so a client
 * that has to run its own task does not delay the others. */
#include "results/base/error.h"
#include "results/model/metrics.h"
#include "workloads/runtime/bridge.h"
#include "workloads/runtime/subtasks.h"

/* A guess at the overhead of a request, used only to fit the schedule to the trial's time. */
enum { NOMINAL_REQUEST_NS = 5000 };

static const struct key keys[] = {
    {"clients", KEY_COUNT, PROFILE_FIELD(clients), "8", 1, 1 << STAMP_PRODUCER_BITS, NULL,
     "Threads that each wait for their answer; they share the producers' CPUs"},
    {"gap", KEY_DURATION, PROFILE_FIELD(think_ns), "0", 0, LONGEST_DURATION_NS, NULL,
     "Time for which a client thinks between an answer and its next task"},
    DEADLINE_KEY,
    SUBTASKS_KEY,
    {0},
};

struct client {
    struct wakeup answer;
    /* The client writes this before it submits. The task reads it before posting `answer`. */
    int64_t sent;
    bool refused; /* refuse() sets this before posting `answer`, and the client then clears it. */
};

/* The array is allocated before any task exists. */
static struct client *clients;
/* The clients take request numbers from this shared counter, so that they all stay busy until the
 * run ends. The counter costs little next to a request. Relaxed: it publishes no other data. */
static _Atomic int64_t requests_made;

/* Drops the client's index from the id, so that a task's size does not depend on its client. */
static uint64_t size_id_of(uint64_t id)
{
    return stamp_make(stamp_time(id), 0);
}

static void finish(uint64_t id, struct task_times times)
{
    struct client *client = &clients[stamp_producer(id)];
    int64_t sent = client->sent;
    wakeup_post(&client->answer);
    task_complete_timed(id, sent, times);
}

static void serve(void *id)
{
    finish((uintptr_t)id, subtasks_perform_timed(size_id_of((uintptr_t)id)));
}

static uint64_t task_number(uint64_t stamp)
{
    return (uint64_t)stamp_time(stamp);
}

static void refuse(uint64_t id)
{
    if (!subtasks_reject(id))
        return;
    clients[stamp_producer(id)].refused = true;
    wakeup_post(&clients[stamp_producer(id)].answer);
}

static void ask(void *context, int index, int64_t start)
{
    struct job *job = context;
    const struct workload_profile *profile = &job->setting.params.profile;
    struct client *client = &clients[index];
    struct tally *own = ledger_tally();
    /* Stagger the clients' starts, or their tasks would arrive in bursts. */
    int64_t gap_ns = (int64_t)job_gap_ns(job, (double)profile->think_ns);
    timing_wait_until(start + gap_ns * index / profile->clients, 0);
    for (bool first = true;; first = false) {
        int64_t i = atomic_fetch_add_explicit(&requests_made, 1, memory_order_relaxed);
        if (i >= job->operations)
            return;
        if (!first)
            job_rest(job, profile->think_ns);
        client->sent = timing_now();
        /* The id holds the request's number instead of the time. A task's size depends on that
         * number, so every pool gets the same sizes. */
        uint64_t id = stamp_make((int64_t)job->first_id + i, index);
        bridge_submit(job, own, serve, id, size_id_of(id), (struct task_size){0});
        if (!job_await_wakeup(job, &client->answer))
            return;
        /* After a rejection, wait as long as a task takes. A client that retried at once would use
         * up the trial's requests in a moment, and the goodput would then measure only this
         * loop. */
        if (client->refused && profile->deadline_ns)
            timing_wait_until(timing_now() + (int64_t)workload_task_ns(&job->setting.params), 0);
        client->refused = false;
    }
}

static bool prepare(struct workload_params *params, GError **error)
{
    return params->profile.clients >= params->producers ||
           input_error(
               error,
               "there are more producers than clients to run on their CPUs; lower producers");
}

static struct workload_length length(const struct workload_setting *setting)
{
    const struct workload_profile *profile = &setting->params.profile;
    double task_ns = workload_task_ns(&setting->params);
    double pool_ns = task_ns * (1 + profile->subtasks) / workload_concurrency(setting);
    double period_ns = fmax(pool_ns, (task_ns + (double)profile->think_ns) / profile->clients) +
                       NOMINAL_REQUEST_NS;
    struct workload_length length = {.unit = profile->clients};
    /* Fix the number of tasks only if there are gaps or the tasks are long. Short tasks give enough
     * samples anyway, and calibration measures their rate better than period_ns estimates it. */
    if (profile->think_ns > 0 || period_ns * SAMPLES_FOR_P99 > (double)setting->time_ns) {
        int64_t tasks = workload_periods(setting, period_ns, SAMPLES_FOR_P99, 10e9);
        length.scheduled = (tasks + profile->clients - 1) / profile->clients * profile->clients;
        length.paced_ns = (double)length.scheduled * period_ns;
    }
    return length;
}

static void set_up(struct job *job)
{
    const struct workload_profile *profile = &job->setting.params.profile;
    clients = g_aligned_alloc0(profile->clients, sizeof *clients, APART);
    for (int i = 0; i < profile->clients; i++)
        wakeup_init(&clients[i].answer);
    job->task_number = task_number;
    subtasks_configure(job);
    job->on_rejection = refuse;
    job->on_finish = finish;
    job_create_pool(job);
}

static double run(struct job *job, int64_t tasks)
{
    requests_made = 0;
    return job_run_for_latency(job, tasks, ask);
}

static void tear_down(struct job *job)
{
    job_destroy_pool(job);
    g_aligned_free(clients);
}

const struct workload workload_closed = {
    .name = "closed",
    .summary = "Clients that each wait for their answer",
    .operation = "mean latency",
    .traits = {.topic = TOPIC_LATENCY, .headline = METRIC_LATENCY_P99_NS, .times_tasks = true},
    .keys = keys,
    .has_ideal_queue = true,
    .prepare = prepare,
    .length = length,
    .set_up = set_up,
    .run = run,
    .tear_down = tear_down,
};
