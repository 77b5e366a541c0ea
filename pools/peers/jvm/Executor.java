package poolbench;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs tasks on the JDK's ThreadPoolExecutor, submitting them with execute. */
final class Executor extends Pool {
    // These values must match enum pool_queue.
    private static final int LINKED = 0;
    private static final int ARRAY = 1;

    private final ThreadPoolExecutor executor;

    Executor(Config config) {
        super(config);
        BlockingQueue<Runnable> queue =
            config.queue == LINKED  ? new LinkedBlockingQueue<>(config.capacity)
            : config.queue == ARRAY ? new ArrayBlockingQueue<>(config.capacity)
                                    : new SynchronousQueue<>();
        // The discard handler acts like DiscardPolicy, but counts each dropped task. The C ports
        // count theirs through the release callback.
        RejectedExecutionHandler policy = config.discard ? (task, pool) -> ((Task) task).reject()
                                                         : new ThreadPoolExecutor.AbortPolicy();
        executor = new ThreadPoolExecutor(config.core, config.max, config.keepAliveNs,
                                          TimeUnit.NANOSECONDS, queue,
                                          body -> new Worker.Plain(enlisted(body)), policy);
    }

    @Override
    void execute(Runnable task) {
        executor.execute(task);
    }

    @Override
    ExecutorService service() {
        return executor;
    }

    @Override
    void stop() throws InterruptedException {
        stop(executor);
    }
}
