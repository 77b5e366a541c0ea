package poolbench;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** ThreadPoolExecutor, through execute. */
final class Executor extends Pool {
    // As in enum pool_queue.
    private static final int LINKED = 0;
    private static final int ARRAY = 1;

    private static final class Worker extends Thread implements Tally.Holder {
        private Tally tally;

        Worker(Runnable body) {
            super(body);
        }

        @Override
        public Tally tally() {
            return tally != null ? tally : (tally = new Tally());
        }
    }

    private final class Node implements Task {
        private final long id;

        Node(long id) {
            this.id = id;
        }

        @Override
        public void run() {
            runNode(id);
        }

        @Override
        public void reject() {
            rejectNode(id);
        }
    }

    private final ThreadPoolExecutor executor;

    Executor(int core, int max, long keepAliveNs, int kind, int capacity, boolean discard) {
        BlockingQueue<Runnable> queue = kind == LINKED ? new LinkedBlockingQueue<>(capacity)
                                      : kind == ARRAY  ? new ArrayBlockingQueue<>(capacity)
                                                       : new SynchronousQueue<>();
        // DiscardPolicy with the books kept, as the ports do through their release callback.
        RejectedExecutionHandler policy =
            discard ? (task, pool) -> ((Task) task).reject() : new ThreadPoolExecutor.AbortPolicy();
        executor = new ThreadPoolExecutor(core, max, keepAliveNs, TimeUnit.NANOSECONDS, queue,
                                          Worker::new, policy);
    }

    @Override
    ExecutorService service() {
        return executor;
    }

    @Override
    void submit(Task task) {
        try {
            executor.execute(task);
        } catch (RejectedExecutionException aborted) {
            task.reject();
        }
    }

    @Override
    void submitNode(long id) {
        submit(new Node(id));
    }
}
