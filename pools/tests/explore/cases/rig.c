#include "pools/tests/explore/cases/rig.h"

const struct subject both_ports[] = {{"jdk6", &pool_jdk6, NULL}, {"jdk8", &pool_jdk8, NULL}, {0}};

const struct flavour every_queue[] = {
    {"linked", POOL_QUEUE_LINKED, false},
    {"array", POOL_QUEUE_ARRAY, false},
    {"array-fair", POOL_QUEUE_ARRAY, true},
    {"handoff", POOL_QUEUE_HANDOFF, false},
    {"handoff-fair", POOL_QUEUE_HANDOFF, true},
    {"lifo", POOL_QUEUE_LIFO, false},
    {0},
};

const struct flavour storing_queues[] = {
    {"linked", POOL_QUEUE_LINKED, false},
    {"array", POOL_QUEUE_ARRAY, false},
    {"array-fair", POOL_QUEUE_ARRAY, true},
    {"lifo", POOL_QUEUE_LIFO, false},
    {0},
};

static void on_release(void *rig, pool_task_fn task, void *job)
{
    (void)rig;
    CHECK(task == job_run || task == FUTURE_AS_TASK(job_call));
    ((struct job *)job)->releases++;
}

static void after_task(void *context, pool_task_fn task, void *arg, struct executor_failure failure)
{
    struct rig *rig = context;
    (void)task, (void)arg;
    rig->completed +=
        failure.kind == EXECUTOR_NO_FAILURE || !g_str_equal(rig->design->name, "jdk6");
}

static void on_terminated(void *context, struct executor *executor)
{
    ((struct rig *)context)->terminations++;
    CHECK(executor_pool_size(executor) == 0);
}

static bool count_thread(void *context, struct executor_thread *thread)
{
    (void)thread;
    ((struct rig *)context)->threads_asked++;
    return true;
}

void rig_init(struct rig *rig, const struct explore_case *test, int core, int max)
{
    *rig = (struct rig){
        .design = test->subject.design,
        .config = pool_config_default(max),
        .hooks = {.after = after_task, .terminated = on_terminated, .factory = count_thread},
    };
    rig->config.core = core;
    rig->config.keepalive_ns = FOREVER;
    rig->config.spin_ns = 0;
    rig->config.queue = test->flavour.queue;
    rig->config.fair = test->flavour.fair;
    if (rig->config.queue != POOL_QUEUE_HANDOFF)
        rig->config.capacity = 1 + sim_choose(2);
    rig->config.release = on_release;
    rig->config.context = rig;
    if (g_str_has_prefix(rig->design->name, "jdk"))
        rig->config.hooks = &rig->hooks;
}

bool rig_open(struct rig *rig)
{
    int status = pool_create(rig->design, &rig->config, &rig->pool);
    CHECK(status == 0 || (status == -ENOMEM && sim_has_faulted()));
    if (status == 0)
        rig->executor = executor_of(rig->pool);
    return status == 0;
}

void rig_spawn(struct rig *rig, void *(*actor)(void *rig))
{
    CHECK(rig->actor_count < (int)G_N_ELEMENTS(rig->actors));
    rig->actors[rig->actor_count++] = sim_thread_start(actor, rig);
}

void rig_join(struct rig *rig)
{
    while (rig->actor_count > 0)
        sim_thread_join(rig->actors[--rig->actor_count]);
}

struct job *rig_job(struct rig *rig, void (*body)(struct job *job))
{
    CHECK(rig->job_count < (int)G_N_ELEMENTS(rig->jobs));
    struct job *job = &rig->jobs[rig->job_count++];
    *job = (struct job){.rig = rig, .body = body};
    sim_plain_write(&job->body, sizeof job->body);
    return job;
}

void job_run(void *job)
{
    job_call(job);
}

void *job_call(void *arg)
{
    struct job *job = arg;
    /* The pool must order each submission before its task. */
    sim_plain_read(&job->body, sizeof job->body);
    job->runs++;
    sim_step();
    if (job->body)
        job->body(job);
    return job;
}

void job_fail(struct job *job)
{
    executor_task_fail(EXECUTOR_EXCEPTION, (int)(job - job->rig->jobs));
}

void job_await_interrupt(struct job *job)
{
    (void)job;
    CHECK(executor_task_sleep(FOREVER) == -EINTR);
}

struct job *job_note(struct job *job, int status)
{
    CHECK(status >= 0 || status == -EAGAIN || (status == -ENOMEM && sim_has_faulted()));
    job->accepted = status >= 0;
    return job;
}

struct job *rig_execute(struct rig *rig, void (*body)(struct job *job))
{
    struct job *job = rig_job(rig, body);
    return job_note(job, pool_execute(rig->pool, job_run, job));
}

struct job *rig_submit(struct rig *rig, void (*body)(struct job *job))
{
    struct job *job = rig_job(rig, body);
    job_note(job, executor_submit(rig->executor, job_call, job, &job->future));
    CHECK(job->accepted == (job->future != NULL));
    return job;
}

void *rig_submitter(void *rig)
{
    for (int left = 1 + sim_choose(2); left > 0; left--)
        rig_execute(rig, NULL);
    return NULL;
}

void rig_stop(struct rig *rig)
{
    if (sim_choose(2))
        executor_shutdown(rig->executor);
    else
        executor_shutdown_now(rig->executor, NULL, NULL);
}

/* A value may contradict another setting. The refusal is one more path to explore. */
void rig_change_setting(struct rig *rig)
{
    switch (sim_choose(5)) {
    case 0:
        executor_set_core(rig->executor, sim_choose(4));
        break;
    case 1:
        executor_set_max(rig->executor, 1 + sim_choose(3));
        break;
    case 2:
        executor_set_keepalive(rig->executor, sim_choose(3) * SIM_TICK);
        break;
    case 3:
        executor_set_core_timeout(rig->executor, sim_choose(2));
        break;
    default:
        executor_prestart(rig->executor);
    }
}

static void audit(struct rig *rig)
{
    for (struct job *job = rig->jobs; job < rig->jobs + rig->job_count; job++) {
        if (job->runs + job->releases == job->accepted)
            continue;
        sim_fail("%s: task %d was run %d and released %d times",
                 job->runs + job->releases == 0 ? STRANDED
                 : job->accepted                ? "an accepted task is repeated"
                                                : "a refused task is used",
                 (int)(job - rig->jobs), job->runs, job->releases);
    }
}

void rig_settle(struct rig *rig)
{
    sim_await_rest();
    audit(rig);
    if (!rig->executor)
        return;
    struct executor_counters counters = executor_read_counters(rig->executor);
    CHECK(counters.active == 0 && counters.queued == 0);
    CHECK(counters.completed == rig->completed && counters.tasks == rig->completed);
    CHECK(counters.pool_size <= counters.largest_pool_size);
}

void rig_close(struct rig *rig)
{
    rig_settle(rig);
    if (rig->executor) {
        /* A second shutdown would revive a pool that the first had left hanging. */
        if (!executor_is_shutdown(rig->executor))
            executor_shutdown(rig->executor);
        rig_settle(rig);
        if (!executor_is_terminated(rig->executor))
            sim_fail("the pool never terminates");
        CHECK(rig->terminations == 1 && executor_pool_size(rig->executor) == 0);
    }
    rig_destroy(rig);
}

void rig_destroy(struct rig *rig)
{
    rig_join(rig);
    pool_destroy(rig->pool);
    audit(rig);
    CHECK(rig->terminations <= 1);
    for (int i = 0; i < rig->job_count; i++) {
        CHECK(!rig->jobs[i].future || future_is_done(rig->jobs[i].future));
        future_unref(rig->jobs[i].future);
    }
}
