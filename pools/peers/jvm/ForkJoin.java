package poolbench;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RecursiveAction;

/** ForkJoinPool. Its own task type needs no wrapper, and from a worker goes on that worker's deque. */
final class ForkJoin extends Pool {
    private static final class Worker extends ForkJoinWorkerThread implements Tally.Holder {
        private Tally tally;

        Worker(ForkJoinPool pool) {
            super(pool);
        }

        @Override
        public Tally tally() {
            return tally != null ? tally : (tally = new Tally());
        }
    }

    @SuppressWarnings("serial")
    private final class Node extends RecursiveAction {
        private final long id;

        Node(long id) {
            this.id = id;
        }

        @Override
        protected void compute() {
            runNode(id);
        }
    }

    private final ForkJoinPool pool;

    ForkJoin(int workers) {
        pool = new ForkJoinPool(workers, Worker::new, null, false);
    }

    @Override
    ExecutorService service() {
        return pool;
    }

    @Override
    void submit(Task task) {
        pool.execute(task);
    }

    @Override
    void submitNode(long id) {
        pool.execute(new Node(id));
    }
}
