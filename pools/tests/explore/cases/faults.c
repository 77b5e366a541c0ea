/* These scripts call each part of the interface while the seed makes an allocation or a thread
 * start fail. If no thread can start, a task may stay queued, so every wait for a task has a
 * timeout. */
#include "pools/tests/explore/cases/rig.h"

enum { CALLS = 2, PATIENCE = 4 * SIM_TICK };

static void tour_futures(struct rig *rig)
{
    rig_submit(rig, job_fail);
    struct job *plain = rig_job(rig, NULL), *valued = rig_job(rig, NULL);
    job_note(plain, executor_submit_task(rig->executor, job_run, plain, &plain->future));
    job_note(valued,
             executor_submit_with_value(rig->executor, job_run, valued, rig, &valued->future));
    if (plain->future) {
        future_cancel(plain->future, sim_choose(2));
        executor_purge(rig->executor);
    }
    if (valued->future) {
        void *value = NULL;
        int status = future_get_within(valued->future, PATIENCE, &value);
        CHECK(status == -ETIMEDOUT || status == -EINTR || (status == 0 && value == rig) ||
              (status == -ECANCELED && valued->releases == 1));
        executor_remove_future(rig->executor, valued->future);
    }
}

static void make_calls(struct rig *rig, struct executor_call *calls)
{
    for (int i = 0; i < CALLS; i++)
        calls[i] = (struct executor_call){job_call, job_note(rig_job(rig, NULL), 0)};
}

static void check_batch(struct rig *rig, int status)
{
    CHECK(status == 0 || status == -ETIMEDOUT || status == -EAGAIN ||
          (status == -ECANCELED && rig->config.reject >= POOL_DISCARD) ||
          (status == -ENOMEM && sim_has_faulted()));
}

static void tour_batches(struct rig *rig)
{
    struct executor_call calls[CALLS];
    struct future *futures[CALLS];
    make_calls(rig, calls);
    check_batch(rig, executor_invoke_all_within(rig->executor, calls, CALLS, PATIENCE, futures));
    for (int i = 0; i < CALLS; i++)
        future_unref(futures[i]);

    void *value;
    make_calls(rig, calls);
    check_batch(rig, executor_invoke_any_within(rig->executor, calls, CALLS, PATIENCE, &value));
}

static void tour_settings(struct rig *rig)
{
    struct job *job = rig_execute(rig, NULL);
    CHECK(executor_set_max(rig->executor, 3) == 0 && executor_set_core(rig->executor, 3) == 0);
    executor_remove(rig->executor, job_run, job);
    executor_prestart_all(rig->executor);
    CHECK(executor_set_core(rig->executor, 1) == 0);
    rig_change_setting(rig);
}

/* If a failure leaves the worker count too high, the pool never terminates and the script fails. */
static void executor_tour(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, sim_choose(3), 2);
    rig.config.keepalive_ns = 2 * SIM_TICK;
    rig.config.prestart = sim_choose(2);
    rig.config.reject = sim_choose(rig.config.queue == POOL_QUEUE_HANDOFF ? 3 : 4);
    if (!rig_open(&rig))
        return;
    rig_spawn(&rig, rig_submitter);
    rig_execute(&rig, job_fail);
    tour_futures(&rig);
    tour_batches(&rig);
    tour_settings(&rig);
    rig_join(&rig);
    if (sim_choose(4) == 0) {
        rig_destroy(&rig);
        return;
    }
    executor_shutdown(rig.executor);
    sim_await_rest();
    if (!executor_is_terminated(rig.executor)) {
        CHECK(sim_has_faulted() && executor_pool_size(rig.executor) == 0);
        CHECK(executor_shutdown_now(rig.executor, NULL, NULL) > 0);
    }
    rig_close(&rig);
}

static void pool_tour(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, 1, 1);
    rig.config.keepalive_ns = SIM_TICK;
    if (!rig_open(&rig))
        return;
    rig_spawn(&rig, rig_submitter);
    rig_submitter(&rig);
    rig_settle(&rig);
    rig_submitter(&rig);
    rig_destroy(&rig);
}

static const struct subject single[] = {{"single", &pool_single, NULL}, {0}};
static const struct subject queueless[] = {
    {"spawn", &pool_spawn, NULL}, {"inline", &pool_inline, NULL}, {0}};

const struct script fault_scripts[] = {
    {"faults", executor_tour, both_ports, every_queue, true},
    {"faults", pool_tour, single, storing_queues, true},
    {"faults", pool_tour, queueless, NULL, true},
    {0},
};
