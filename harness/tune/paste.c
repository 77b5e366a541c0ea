#include "harness/tune/paste.h"

#include "harness/simulate/scenario.h"
#include "harness/tune/paste_java.h"
#include "results/base/units.h"
#include "results/base/wrap.h"
#include "results/model/metrics.h"

#include <math.h>

/* The pasted queue holds at least this many times the simulated peak, as a safety margin. */
static const double SPARE_QUEUE = 1.25;

/* Returns the tightest limit on a task's wait or latency, or INFINITY if there is none. */
static double longest_wait_ns(const struct target *target)
{
    double limit = INFINITY;
    for (int i = 0; i < target->count; i++) {
        const struct clause *clause = &target->clauses[i];
        if (metric_times_tasks(clause->metric) && clause->relation < TARGET_EQUAL)
            limit = fmin(limit, clause->limit);
    }
    return limit;
}

/* Returns how many tasks the pool can start within the target's limit. A task queued behind more
 * than that would miss the limit. */
static double started_within_limit(const struct candidate *pool, const struct target *target)
{
    double limit_ns = longest_wait_ns(target);
    double task_ns = workload_task_ns(&pool->case_pool->setting.params);
    return isinf(limit_ns) ? 0 : floor(pool->threads * limit_ns / task_ns);
}

/* The pasted bound must leave room for the traffic that --headroom adds. */
static size_t peak_queue(const struct candidate *pool)
{
    return MAX(pool->forecast.peak_queue, pool->raised.met ? pool->raised.peak_queue : 0);
}

int paste_capacity(const struct candidate *pool, const struct target *target)
{
    const struct pool_config *config = &pool->case_pool->setting.config;
    if (config->queue == POOL_QUEUE_HANDOFF)
        return 0;
    if (config->capacity != POOL_UNBOUNDED || !pool->forecast.periods)
        return config->capacity;
    /* A real queue also holds the tasks for which idle threads have yet to wake. */
    double needed = ceil(SPARE_QUEUE * (double)peak_queue(pool)) + pool->threads;
    return (int)fmin(fmax(needed, started_within_limit(pool, target)), POOL_UNBOUNDED);
}

static void explain_bound(const struct candidate *pool, const struct target *target, int capacity,
                          FILE *out)
{
    g_autofree char *limit = units_duration(longest_wait_ns(target));
    g_autofree char *text =
        capacity == started_within_limit(pool, target)
            ? g_strdup_printf(
                  "To paste, with a queue of %d: as many tasks as its threads start in "
                  "%s. The simulated queue held at most %zu, so this one does not fill.",
                  capacity, limit, peak_queue(pool))
            : g_strdup_printf("To paste, with a queue of %d: a quarter more than the simulated "
                              "queue's peak of %zu, and a place for each thread, so it does "
                              "not fill.",
                              capacity, peak_queue(pool));
    wrap_print(text, 0, 0, 0, out);
}

/* Spring Boot lets core threads time out by default, so always print that property. */
static void print_spring(const struct pool_config *config, struct paste_sizes sizes, FILE *out)
{
    fprintf(out,
            "\n  # Spring Boot's task executor, as for @Async\n"
            "  spring.task.execution.pool.core-size=%d\n"
            "  spring.task.execution.pool.max-size=%d\n"
            "  spring.task.execution.pool.queue-capacity=%d\n"
            "  spring.task.execution.pool.keep-alive=%" G_GINT64_FORMAT "s\n"
            "  spring.task.execution.pool.allow-core-thread-timeout=%s\n",
            sizes.core, sizes.max, sizes.capacity, (sizes.keepalive_ms + 999) / 1000,
            sizes.core_timeout ? "true" : "false");
    if (config->reject != POOL_ABORT)
        fputs("  # It aborts when full: set another policy in code, as above.\n", out);
}

static void print_tomcat(const struct candidate *pool, struct paste_sizes sizes, FILE *out)
{
    const struct pool_config *config = &pool->case_pool->setting.config;
    int spare = MAX(config->core, 1);
    /* Tomcat's queue gets no bound, because socket events share it. Idle clients that disconnect
     * while the threads are busy would fill a bounded queue, and real requests would be dropped. */
    fprintf(
        out,
        "\n  # Tomcat's request threads in Spring Boot\n"
        "  server.tomcat.threads.min-spare=%d\n"
        "  server.tomcat.threads.max=%d\n"
        "\n  <!-- Or in server.xml, with executor=\"tuned\" on the Connector -->\n"
        "  <Executor name=\"tuned\" minSpareThreads=\"%d\" maxThreads=\"%d\" "
        "maxIdleTime=\"%" G_GINT64_FORMAT "\"/>\n"
        "\nLeave Tomcat's queue unbounded, because socket events wait in it too. The Connector's\n"
        "maxConnections limits how many requests can wait.\n",
        spare, sizes.max, spare, sizes.max, sizes.keepalive_ms);
    if (scenario_delays_growth(pool->case_pool))
        fputs("\nTomcat starts all its threads before it queues a task, which this pool does not.\n"
              "Tune for it with grow=threads-first, or as jvm-tomcat.\n",
              out);
    if (config->capacity != POOL_UNBOUNDED || config->queue == POOL_QUEUE_HANDOFF)
        fputs("So Tomcat will queue the requests that this pool rejects.\n", out);
}

void paste_print(const struct candidate *pool, const struct target *target, FILE *out)
{
    if (!scenario_is_executor(pool->case_pool))
        return;
    const struct pool_config *config = &pool->case_pool->setting.config;
    /* The JDK prefers a new thread to queueing only below core. To imitate threads-first growth,
     * raise core to max and let core threads time out. */
    bool grows_first = config->grow == POOL_THREADS_FIRST && config->core < config->max;
    struct paste_sizes sizes = {
        .core = grows_first ? config->max : config->core,
        /* With config->max, a newly bounded queue would let the pool grow past what was tested. */
        .max = pool->threads,
        .capacity = paste_capacity(pool, target),
        .keepalive_ms = MAX((config->keepalive_ns + 999999) / 1000000, 1),
        .core_timeout = config->core_timeout || grows_first,
    };
    fputc('\n', out);
    if (sizes.capacity != 0 && sizes.capacity != config->capacity)
        explain_bound(pool, target, sizes.capacity, out);
    else
        fputs("To paste:\n", out);
    paste_java(config, sizes, out);
    if (config->queue == POOL_QUEUE_LIFO || config->max_wait_ns || config->codel_ns) {
        fputs("\nSpring Boot and Tomcat have no setting for queue=lifo, max-wait or codel.\n", out);
        return;
    }
    print_spring(config, sizes, out);
    print_tomcat(pool, sizes, out);
}
