#include "harness/check/probe.h"

#include "harness/check/batch.h"
#include "harness/check/conclusion.h"
#include "harness/check/watchdog.h"
#include "harness/process/child.h"
#include "harness/trial/threads.h"
#include "pools/managed.h"
#include "workloads/runtime/workload.h"

#include <errno.h>
#include <stdio.h>
#include <sys/prctl.h>

const struct property *const properties[] = {
    &property_exactly_once, &property_many_producers, &property_wake_up, &property_concurrency,
    &property_nesting,      &property_idle,           &property_destroy, &property_thread_leak,
    &property_two_pools,    &property_join,           &property_for,     NULL,
};

const char *property_obstacle(const struct property *property, const struct pool_design *design)
{
    unsigned abilities = design->abilities;
    unsigned lacking = property->needs & ~abilities;
    unsigned barring = property->barred_by & abilities;
    if ((abilities & POOL_FORK_JOIN_ONLY) && !property->forks)
        return abilities & POOL_LOOPS_ONLY ? "it runs only loops" : "it runs only joins and loops";
    if (lacking & POOL_THREADS)
        return "it has no threads";
    if (lacking & POOL_SIZED)
        return "it has no size";
    if (barring & POOL_ONE_SUBMITTER)
        return "only the thread that created it may submit";
    if (barring & POOL_ONE_PER_PROCESS)
        return "a process has one such pool, whose threads outlive destroy";
    const struct managed_pool *managed = managed_pool_of(design);
    if ((property->barred_by & POOL_ONE_PER_PROCESS) && managed && managed->traits.shares_threads)
        return "its pools share the runtime's threads, which outlive destroy";
    return NULL;
}

struct pool *probe_create(const struct probe *probe)
{
    struct pool *pool = NULL;
    conclusion_set_symptom("create did not return");
    int status = pool_create(probe->design, &probe->config, &pool);
    if (status != 0)
        conclusion_fail("the pool could not be created: %s", status == -ECANCELED
                                                                 ? "poolbench_create returned NULL"
                                                                 : g_strerror(-status));
    watchdog_note_progress();
    conclusion_clear_symptom();
    return pool;
}

void probe_destroy(struct pool *pool)
{
    conclusion_set_symptom("destroy did not return");
    pool_destroy(pool);
    watchdog_note_progress();
    conclusion_clear_symptom();
}

pthread_t probe_start_thread(int producer, void *(*body)(void *), void *arg)
{
    pthread_t thread;
    int status = threads_start_producer(producer, &thread, body, arg);
    if (status != 0)
        conclusion_fail("check could not start a thread: %s", g_strerror(status));
    return thread;
}

int probe_width(const struct probe *probe)
{
    /* Threads beyond `core` start only when the queue is full, and a hand-off queue is always
     * full. */
    const struct pool_config *config = &probe->config;
    return config->queue == POOL_QUEUE_HANDOFF ? config->max : MAX(config->core, 1);
}

int probe_width_after_rest(const struct probe *probe)
{
    /* As in Java, a core thread that times out just as a task is queued is replaced only if it was
     * the last thread. So only one worker is guaranteed. */
    return probe->config.core_timeout ? 1 : probe_width(probe);
}

struct driver {
    struct probe_request request;
    int64_t count; /* The property's thread writes `count` before it increments `done`. */
    struct event_count done;
};

/* Runs the property on its own thread, so that the main thread is free to report a stall. */
static void *drive(void *arg)
{
    struct driver *driver = arg;
    const struct probe_request *request = &driver->request;
    struct probe probe = {.config = request->config, .seed = request->seed};
    g_autoptr(GError) error = NULL;
    conclusion_set_symptom("it did not finish loading");
    probe.design =
        catalog_prepare(&request->pool, &probe.config, threads_run_service, NULL, &error);
    if (!probe.design)
        conclusion_fail("%s", error->message);
    watchdog_note_progress();
    driver->count = properties[request->property]->probe(&probe);
    event_count_add(&driver->done);
    return NULL;
}

bool probe_run(GError **error)
{
    static struct driver driver;
    if (!child_receive(&driver.request, sizeof driver.request, error))
        return false;
    /* The process ends without flushing stdout, so a buffer would lose what a faulty pool
     * printed. */
    setvbuf(stdout, NULL, _IONBF, 0);
    /* The default timer slack would add 50 us to every sleep. New threads inherit the setting. */
    prctl(PR_SET_TIMERSLACK, 1);
    if (!watchdog_begin())
        conclusion_fail("check needs /proc/self/task to watch the threads; mount /proc");
    batch_begin();
    static struct pinning anywhere = {
        .producer_count = PROBE_PRODUCERS, .worker_count = 1, .workers = {ANY_CPU}};
    for (int i = 0; i < PROBE_PRODUCERS; i++)
        anywhere.producers[i] = ANY_CPU;
    threads_begin(&anywhere);
    event_count_init(&driver.done);

    pthread_t thread = probe_start_thread(0, drive, &driver);
    const char *evidence = watchdog_watch(&driver.done);
    if (evidence)
        conclusion_stall(batch_describe_stall(), evidence);
    pthread_join(thread, NULL);
    conclusion_pass(driver.count);
}
