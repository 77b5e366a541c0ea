package poolbench;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.jetty.util.BlockingArrayQueue;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Runs tasks on Jetty's QueuedThreadPool, submitting them with execute. */
final class Jetty extends Pool {
    /** The pool has no reserved threads, because they serve only tryExecute, which is not used. */
    private static final int RESERVED_THREADS = 0;
    /** To stop, Jetty queues one task for each thread. If the queue is too small for those tasks,
     * Jetty waits for half of this timeout. */
    private static final int STOP_TIMEOUT_MS = 200;
    private static final int DRAIN_POLL_NS = 100_000;

    static {
        // Turn logging off, or Jetty would print a warning for each rejection.
        System.setProperty("org.eclipse.jetty.util.log.class", "org.eclipse.jetty.util.log.StdErrLog");
        System.setProperty("org.eclipse.jetty.util.log.announce", "false");
        System.setProperty("org.eclipse.jetty.LEVEL", "OFF");
    }

    private final QueuedThreadPool pool;

    static String library() {
        return "Jetty " + org.eclipse.jetty.util.Jetty.VERSION;
    }

    Jetty(Config config) throws Exception {
        super(config);
        // Use at least 1 ms, because a timeout of 0 would keep idle threads for ever. A null queue
        // selects Jetty's default queue.
        int idleMs = (int) Math.max(1, TimeUnit.NANOSECONDS.toMillis(config.keepAliveNs));
        BlockingArrayQueue<Runnable> queue =
            config.capacity == Integer.MAX_VALUE ? null : new BlockingArrayQueue<>(config.capacity);
        pool = new QueuedThreadPool(config.max, config.core, idleMs, RESERVED_THREADS, queue, null,
                                    body -> new Worker.Plain(enlisted(body)));
        pool.setStopTimeout(STOP_TIMEOUT_MS);
        pool.start();
    }

    @Override
    void execute(Runnable task) {
        pool.execute(task);
    }

    /** Waits for the queue to drain first, because Jetty's own stop drops queued tasks. */
    @Override
    void stop() throws Exception {
        while (pool.getBusyThreads() > 0 || pool.getQueueSize() > 0) {
            LockSupport.parkNanos(DRAIN_POLL_NS);
        }
        pool.stop();
    }
}
