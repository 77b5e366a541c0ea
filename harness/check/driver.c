/* The property runs on its own thread, so that the main thread is free to report a stall. */
#include "harness/check/driver.h"

#include "harness/check/batch.h"
#include "harness/check/conclusion.h"
#include "harness/check/property.h"
#include "harness/check/watchdog.h"
#include "harness/process/child.h"
#include "harness/trial/threads.h"

#include <stdio.h>
#include <sys/prctl.h>

struct driver {
    struct probe_request request;
    int64_t count; /* The property's thread writes `count` before it increments `done`. */
    struct event_count done;
};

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

static void begin_threads(void)
{
    static struct pinning anywhere = {
        .producer_count = PROBE_PRODUCERS, .worker_count = 1, .workers = {ANY_CPU}};
    for (int i = 0; i < PROBE_PRODUCERS; i++)
        anywhere.producers[i] = ANY_CPU;
    threads_begin(&anywhere);
}

bool driver_run(GError **error)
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
    begin_threads();
    event_count_init(&driver.done);

    pthread_t thread = probe_start_thread(0, drive, &driver);
    const char *evidence = watchdog_watch(&driver.done);
    if (evidence)
        conclusion_stall(batch_describe_stall(), evidence);
    pthread_join(thread, NULL);
    conclusion_pass(driver.count);
}
