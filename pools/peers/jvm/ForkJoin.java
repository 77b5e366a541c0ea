package poolbench;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RecursiveAction;

/** ForkJoinPool. Its own task type needs no wrapper, and from a worker goes on that worker's deque. */
final class ForkJoin extends Pool {
    private final class OwnThread extends ForkJoinWorkerThread implements Worker {
        private Tally tally;

        OwnThread(ForkJoinPool pool) {
            super(pool);
        }

        @Override
        public Pool pool() {
            return ForkJoin.this;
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

    ForkJoin(Config config) {
        pool = new ForkJoinPool(config.max, OwnThread::new, null, false);
    }

    @Override
    void execute(Runnable task) {
        pool.execute(task);
    }

    @Override
    void stop() throws InterruptedException {
        stop(pool);
    }

    @Override
    void submitNode(long id) {
        pool.execute(new Node(id));
    }
}
