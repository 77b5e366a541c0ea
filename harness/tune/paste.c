/* Prints the winner as settings to paste into Java, Spring Boot or Tomcat. */
#include "harness/tune/findings.h"
#include "results/base/units.h"
#include "results/base/wrap.h"

#include <inttypes.h>

/* The Java, Spring Boot and Tomcat forms share these settings. They override the pool's own. */
struct paste_sizes {
    int core, max, capacity;
    int64_t keepalive_ms;
    bool core_timeout;
};

/* The Java overrides take() and the timed poll(), which workers call. It does not override the
 * plain poll(), which DiscardOldestPolicy calls to evict the oldest task. */
static void print_lifo_queue(int capacity, FILE *out)
{
    fprintf(out,
            "new LinkedBlockingDeque<Runnable>(%d) { // Workers take the newest task.\n"
            "        @Override public Runnable take() throws InterruptedException { return "
            "takeLast(); }\n"
            "        @Override public Runnable poll(long time, TimeUnit unit) throws "
            "InterruptedException {\n"
            "          return pollLast(time, unit);\n"
            "        }\n"
            "      }",
            capacity);
}

static void print_queue(const struct pool_config *config, int capacity, FILE *out)
{
    const char *fair = config->fair ? "true" : "false";
    if (config->queue == POOL_QUEUE_HANDOFF)
        fprintf(out, "new SynchronousQueue<>(%s)", fair);
    else if (config->queue == POOL_QUEUE_ARRAY)
        fprintf(out, "new ArrayBlockingQueue<>(%d, %s)", capacity, fair);
    else if (config->queue == POOL_QUEUE_LIFO)
        print_lifo_queue(capacity, out);
    else
        fprintf(out, "new LinkedBlockingQueue<>(%d)", capacity);
}

/* The printed Java cancels a dropped task if it is a Future, or its caller would wait for ever. */
static void print_max_wait(int64_t max_wait_ns, FILE *out)
{
    fprintf(out,
            " {\n"
            "    @Override public void execute(Runnable task) { // Drops a task that has waited "
            "too long.\n"
            "      long queued = System.nanoTime();\n"
            "      super.execute(() -> {\n"
            "        if (System.nanoTime() - queued <= %" PRId64 "L) task.run();\n"
            "        else if (task instanceof Future) ((Future<?>) task).cancel(false);\n"
            "      });\n"
            "    }\n"
            "  }",
            max_wait_ns);
}

static void print_java(const struct pool_config *config, struct paste_sizes sizes, FILE *out)
{
    static const char *const policies[] = {[POOL_ABORT] = "Abort",
                                           [POOL_CALLER_RUNS] = "CallerRuns",
                                           [POOL_DISCARD] = "Discard",
                                           [POOL_DISCARD_OLDEST] = "DiscardOldest",
                                           [POOL_BLOCK] = "Abort"};
    fprintf(out,
            "\n  // Java\n"
            "  ThreadPoolExecutor pool = new ThreadPoolExecutor(%d, %d, %" PRId64
            "L, TimeUnit.MILLISECONDS,\n      ",
            sizes.core, sizes.max, sizes.keepalive_ms);
    print_queue(config, sizes.capacity, out);
    fprintf(out, ", new ThreadPoolExecutor.%sPolicy())", policies[config->reject]);
    if (config->max_wait_ns)
        print_max_wait(config->max_wait_ns, out);
    fputs(";\n", out);
    if (sizes.core_timeout)
        fputs("  pool.allowCoreThreadTimeOut(true);\n", out);
    if (config->prestart)
        fputs("  pool.prestartAllCoreThreads();\n", out);
    if (config->reject == POOL_BLOCK)
        fputs("  // No policy of the JDK blocks: write one that calls getQueue().put(task).\n",
              out);
    if (config->codel_ns)
        fputs("  // The JDK has no equivalent of codel, so this code leaves it out and may miss "
              "the target.\n"
              "  // Tune with max-wait instead, to get code that drops stale tasks.\n",
              out);
}

static void explain_bound(const struct findings *findings, FILE *out)
{
    const struct finding *winner = findings->winner;
    int capacity = winner->capacity;
    g_autofree char *limit = units_duration(findings->wait_limit_ns);
    g_autofree char *text =
        capacity == winner->within_limit
            ? g_strdup_printf(
                  "To paste, with a queue of %d: as many tasks as its threads start in "
                  "%s. The simulated queue held at most %zu, so this one does not fill.",
                  capacity, limit, winner->peak_queue)
            : g_strdup_printf("To paste, with a queue of %d: a quarter more than the simulated "
                              "queue's peak of %zu, and a place for each thread, so it does "
                              "not fill.",
                              capacity, winner->peak_queue);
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

void findings_print_settings(const struct findings *findings, FILE *out)
{
    const struct candidate *pool = findings->winner->pool;
    if (!scenario_is_executor(pool->case_pool))
        return;
    const struct pool_config *config = &pool->case_pool->setting.config;
    /* The JDK prefers a new thread to queueing only below core. To imitate threads-first growth,
     * raise core to max and let core threads time out. */
    bool grows_first = config->grow == POOL_THREADS_FIRST && config->core < config->max;
    struct paste_sizes sizes = {
        .core = grows_first ? config->max : config->core,
        /* Not config->max: a pool with an unbounded queue never reaches it, but would once the
         * queue has a bound, and that size was not tested. */
        .max = pool->threads,
        .capacity = findings->winner->capacity,
        .keepalive_ms = MAX((config->keepalive_ns + 999999) / 1000000, 1),
        .core_timeout = config->core_timeout || grows_first,
    };
    fputc('\n', out);
    if (sizes.capacity != 0 && sizes.capacity != config->capacity)
        explain_bound(findings, out);
    else
        fputs("To paste:\n", out);
    print_java(config, sizes, out);
    if (config->queue == POOL_QUEUE_LIFO || config->max_wait_ns || config->codel_ns) {
        fputs("\nSpring Boot and Tomcat have no setting for queue=lifo, max-wait or codel.\n", out);
        return;
    }
    print_spring(config, sizes, out);
    print_tomcat(pool, sizes, out);
}
