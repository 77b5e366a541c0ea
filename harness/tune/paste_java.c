#include "harness/tune/paste_java.h"

#include <inttypes.h>

/* Workers call take() and the timed poll(). The plain poll() is left alone, so that
 * DiscardOldestPolicy still evicts the oldest task. */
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

/* The wrapper cancels a dropped future, or its caller would wait for ever. */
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

void paste_java(const struct pool_config *config, struct paste_sizes sizes, FILE *out)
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
