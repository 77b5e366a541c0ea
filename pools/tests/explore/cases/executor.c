/* Races between submitting, stopping, retiring and configuring. */
#include "pools/tests/explore/cases/rig.h"

#define BELOW_CORE "the pool fell below core"

static void *await_termination(void *arg)
{
    struct rig *rig = arg;
    if (sim_choose(2)) {
        int status = executor_await_termination(rig->executor, SIM_TICK);
        CHECK(status == 0 || status == -ETIMEDOUT);
    }
    CHECK(executor_await_termination(rig->executor, FOREVER) == 0);
    CHECK(rig->terminations == 1);
    return NULL;
}

static void race_shutdown(struct rig *rig)
{
    rig->config.prestart = sim_choose(2);
    rig->config.keepalive_ns = sim_choose(2) ? SIM_TICK : FOREVER;
    rig_open(rig);
    if (sim_choose(2))
        rig_spawn(rig, await_termination);
    rig_spawn(rig, rig_submitter);
    rig_spawn(rig, rig_submitter);
    if (sim_choose(2))
        rig_execute(rig, NULL);
    rig_stop(rig);
    if (sim_choose(4) == 0)
        rig_stop(rig);
    CHECK(rig_execute(rig, NULL)->runs == 0);
}

static void execute_shutdown(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, 1 + sim_choose(2), 2);
    rig.config.reject = sim_choose(POOL_DISCARD + 1);
    race_shutdown(&rig);
    rig_close(&rig);
}

static void coreless_shutdown(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, 0, 1 + sim_choose(2));
    race_shutdown(&rig);
    rig_close(&rig);
}

static void discard_oldest_shutdown(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, 1, 1 + sim_choose(2));
    rig.config.reject = POOL_DISCARD_OLDEST;
    race_shutdown(&rig);
    rig_close(&rig);
}

static void await_shutdown(struct job *job)
{
    while (!executor_is_shutdown(job->rig->executor))
        sim_sleep(1);
}

static void *shut_down(void *rig)
{
    executor_shutdown(((struct rig *)rig)->executor);
    return NULL;
}

/* A worker of a pool that has just been shut down sees one queued task, and is about to take it.
 * discard-oldest then removes that task. The race is narrow, so this script does little else. */
static void discard_last_task(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, 1, 1);
    rig.config.capacity = 1;
    rig.config.reject = POOL_DISCARD_OLDEST;
    rig_open(&rig);
    rig_execute(&rig, await_shutdown);
    rig_execute(&rig, NULL);
    rig_spawn(&rig, shut_down);
    rig_execute(&rig, NULL);
    rig_close(&rig);
}

/* One execute reserves a worker, and a second execute queues a task for that worker. The shutdown
 * may then stop the worker from starting. */
static void reserved_worker(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, 1, 1);
    rig_open(&rig);
    rig_spawn(&rig, rig_submitter);
    rig_execute(&rig, NULL);
    executor_shutdown(rig.executor);
    rig_close(&rig);
}

static bool refuse_thread(void *context, struct executor_thread *thread)
{
    (void)context, (void)thread;
    return false;
}

/* Tasks that were queued while no thread could start must run if the shutdown can start one. */
static void workerless_shutdown(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, sim_choose(2), 1);
    rig_open(&rig);
    executor_set_factory(rig.executor, refuse_thread);
    struct job *queued = rig_execute(&rig, NULL);
    executor_set_factory(rig.executor, NULL);
    if (sim_choose(2))
        rig_spawn(&rig, rig_submitter);
    executor_shutdown(rig.executor);
    rig_close(&rig);
    CHECK(queued->runs == 1);
}

/* Submits at the moment when an idle worker's time runs out. */
static void race_timeout(struct rig *rig)
{
    rig->config.keepalive_ns = SIM_TICK;
    rig_open(rig);
    rig_execute(rig, NULL);
    sim_sleep(SIM_TICK);
    if (sim_choose(2))
        rig_spawn(rig, rig_submitter);
    rig_execute(rig, NULL);
    rig_settle(rig);
    CHECK(!rig->executor || executor_pool_size(rig->executor) == 0);
    rig_close(rig);
}

static void execute_timeout(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, 1, 1 + sim_choose(2));
    rig.config.core_timeout = true;
    race_timeout(&rig);
}

static void coreless_timeout(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, 0, 1 + sim_choose(2));
    race_timeout(&rig);
}

static void idle_exit(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, 1, 1);
    rig.config.restart = !test->subject.finding;
    race_timeout(&rig);
}

/* Destroys with no pause, so that workers are still starting, running and leaving. */
static void destroy_busy(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, sim_choose(3), 2);
    rig.config.keepalive_ns = SIM_TICK;
    rig_open(&rig);
    rig_submitter(&rig);
    rig_submitter(&rig);
    rig_destroy(&rig);
    for (int i = 0; i < rig.job_count; i++)
        CHECK(rig.jobs[i].releases == 0);
}

static void failing_task(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, sim_choose(3), 2);
    rig.config.keepalive_ns = SIM_TICK;
    rig_open(&rig);
    rig_spawn(&rig, rig_submitter);
    rig_execute(&rig, job_fail);
    rig_execute(&rig, job_fail);
    if (sim_choose(2))
        rig_stop(&rig);
    rig_close(&rig);
}

static void expect_stop(struct job *job)
{
    if (job->rig->flag)
        CHECK(executor_task_interrupted());
    job_await_interrupt(job);
}

static void *submit_sleeper(void *rig)
{
    rig_execute(rig, expect_stop);
    return NULL;
}

/* Covers JDK bug 6523756. Each task ends only by an interrupt, so a lost interrupt is a
 * deadlock. */
static void shutdown_now_start(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, sim_choose(3), 2);
    rig_open(&rig);
    rig_spawn(&rig, submit_sleeper);
    submit_sleeper(&rig);
    if (sim_choose(2))
        executor_shutdown(rig.executor);
    executor_shutdown_now(rig.executor, NULL, NULL);
    rig.flag = true;
    CHECK(executor_await_termination(rig.executor, FOREVER) == 0);
    rig_close(&rig);
}

static void wake_idle_workers(struct rig *rig)
{
    if (sim_choose(3) == 0)
        executor_shutdown(rig->executor);
    else
        rig_change_setting(rig);
}

static void call_own_pool(struct job *job)
{
    wake_idle_workers(job->rig);
    CHECK(!executor_task_interrupted());
}

/* Covers JDK bug 6576792, in which a task that calls its pool interrupts itself. Other threads make
 * the same calls too. */
static void self_interrupt(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, 2, 3);
    rig.config.prestart = sim_choose(2);
    rig_open(&rig);
    for (int i = 0; i < 3; i++)
        rig_execute(&rig, call_own_pool);
    wake_idle_workers(&rig);
    rig_close(&rig);
}

static void *change_settings(void *rig)
{
    rig_change_setting(rig);
    rig_change_setting(rig);
    return NULL;
}

static void setters(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, sim_choose(3), 2 + sim_choose(2));
    rig.config.keepalive_ns = SIM_TICK;
    rig_open(&rig);
    rig_spawn(&rig, rig_submitter);
    rig_spawn(&rig, change_settings);
    rig_submitter(&rig);
    change_settings(&rig);
    rig_close(&rig);
}

static void await_flag(struct job *job)
{
    while (!job->rig->flag)
        sim_sleep(SIM_TICK);
}

/* Grows to max and lets every worker fall idle at once. A replacement worker would hide a fall
 * below core, so the script also counts the threads that were started. */
static void timeout_together(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, 1 + sim_choose(2), 3);
    rig.config.keepalive_ns = SIM_TICK;
    rig_open(&rig);
    while (rig.threads_asked < rig.config.max)
        rig_execute(&rig, await_flag);
    rig.flag = true;
    rig_settle(&rig);
    int size = executor_pool_size(rig.executor);
    if (size < rig.config.core || rig.threads_asked > rig.config.max)
        sim_fail(BELOW_CORE ": core is %d, and %d workers are left", rig.config.core, size);
    CHECK(size == rig.config.core);
    rig_close(&rig);
}

/* An argument that a task releases as it starts, so that another task can reuse the address. */
struct reused {
    struct rig rig;
    struct job *job;
};

static void run_reused(void *reused)
{
    job_run(((struct reused *)reused)->job);
}

static void execute_reused(struct reused *reused, void (*body)(struct job *job))
{
    struct job *job = reused->job = rig_job(&reused->rig, body);
    job_note(job, pool_execute(reused->rig.pool, run_reused, reused));
}

static void reuse_and_shut_down(struct job *job)
{
    execute_reused((struct reused *)job->rig, NULL);
    executor_shutdown(job->rig->executor);
}

/* The first execute may recheck the state after its task has run. It must not then remove the
 * second task, which has the same argument. */
static void reused_argument(const struct explore_case *test)
{
    struct reused reused;
    rig_init(&reused.rig, test, 1, 1);
    reused.rig.config.prestart = true;
    rig_open(&reused.rig);
    execute_reused(&reused, reuse_and_shut_down);
    rig_close(&reused.rig);
}

static const struct subject mutants[] = {
    {"jdk6-no-recheck", &pool_jdk6, STRANDED},
    {"jdk8-no-recheck", &pool_jdk8, STRANDED},
    {0},
};

static const struct subject singles[] = {
    {"single", &pool_single, NULL},
    {"single-no-restart", &pool_single, STRANDED},
    {0},
};

static const struct subject other_designs[] = {
    {"single", &pool_single, NULL},
    {"spawn", &pool_spawn, NULL},
    {0},
};

static const struct subject only_jdk6_dips[] = {
    {"jdk6", &pool_jdk6, BELOW_CORE},
    {"jdk8", &pool_jdk8, NULL},
    {0},
};

const struct script executor_scripts[] = {
    {"execute-shutdown", execute_shutdown, both_ports, every_queue, false},
    {"execute-shutdown", execute_shutdown, mutants, storing_queues, false},
    {"coreless-shutdown", coreless_shutdown, both_ports, every_queue, false},
    {"discard-oldest-shutdown", discard_oldest_shutdown, both_ports, storing_queues, false},
    {"discard-last-task", discard_last_task, both_ports, storing_queues, false},
    {"reserved-worker", reserved_worker, both_ports, storing_queues, false},
    {"workerless-shutdown", workerless_shutdown, both_ports, storing_queues, false},
    {"reused-argument", reused_argument, both_ports, storing_queues, false},
    {"execute-timeout", execute_timeout, both_ports, every_queue, false},
    {"execute-timeout", execute_timeout, mutants, storing_queues, false},
    {"coreless-timeout", coreless_timeout, both_ports, every_queue, false},
    {"idle-exit", idle_exit, singles, storing_queues, false},
    {"destroy-busy", destroy_busy, both_ports, every_queue, false},
    {"destroy-busy", destroy_busy, other_designs, NULL, false},
    {"failing-task", failing_task, both_ports, every_queue, false},
    {"shutdown-now-start", shutdown_now_start, both_ports, every_queue, false},
    {"self-interrupt", self_interrupt, both_ports, every_queue, false},
    {"setters", setters, both_ports, every_queue, false},
    {"timeout-together", timeout_together, only_jdk6_dips, every_queue, false},
    {0},
};
