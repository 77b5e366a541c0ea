#include "harness/check/probe.h"

#include "harness/check/conclusion.h"
#include "harness/check/watchdog.h"

#include <errno.h>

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

int probe_width(const struct probe *probe)
{
    /* Threads past core start only when the queue is full, which a hand-off always is. */
    const struct pool_config *config = &probe->config;
    return config->queue == POOL_QUEUE_HANDOFF ? config->max : MAX(config->core, 1);
}

int probe_width_after_rest(const struct probe *probe)
{
    /* As in Java, a core thread that times out just as a task is queued is replaced only if it was
     * the last. */
    return probe->config.core_timeout ? 1 : probe_width(probe);
}
