package poolbench;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Runs tasks on the JDK's ForkJoinPool. Tasks extend the pool's own task type, so they need no
 * wrapper, and a task submitted by a worker goes on that worker's deque. */
final class ForkJoin extends Pool {
    private final class OwnThread extends ForkJoinWorkerThread implements Worker {
        private Tally tally;

        OwnThread(ForkJoinPool pool) {
            super(pool);
        }

        @Override
        protected void onStart() {
            super.onStart();
            enlist();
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

    /** A range of a loop's items. The range splits in half until it is no larger than the grain. */
    @SuppressWarnings("serial")
    private static final class Range extends RecursiveAction {
        private final long begin;
        private final long end;
        private final long grain;

        Range(long begin, long end, long grain) {
            this.begin = begin;
            this.end = end;
            this.grain = grain;
        }

        @Override
        protected void compute() {
            if (end - begin > grain) {
                long middle = begin + (end - begin) / 2;
                invokeAll(new Range(begin, middle, grain), new Range(middle, end, grain));
                return;
            }
            for (long id = begin; id < end; id++) {
                Work.perform(id, 0, 0);
            }
            Tally.own().completeRange(begin, end);
        }
    }

    /** `root` is the root task's first computation, and `roots` supplies the later ones, whose
     * answers add up to laterAnswers. The fields need no lock, because submitting to the pool and
     * calling Harness.finish order all accesses. */
    private static Kernel root;
    private static Supplier<Kernel> roots;
    private static long laterAnswers;

    private final ForkJoinPool pool;

    ForkJoin(Config config) {
        super(config);
        // Cap the threads: by default the pool adds a spare one while a join waits.
        pool = new ForkJoinPool(config.max, OwnThread::new, null, false, config.max, config.max, 1,
                                full -> true, config.keepAliveNs, TimeUnit.NANOSECONDS);
    }

    @Override
    void execute(Runnable task) {
        pool.execute(task);
    }

    @Override
    ExecutorService service() {
        return pool;
    }

    @Override
    void stop() throws InterruptedException {
        stop(pool);
    }

    @Override
    void submitNode(long id) {
        pool.execute(new Node(id));
    }

    static void prepareKernel(String name, int n, long firstLeaf) {
        roots = Kernel.roots(name, n, firstLeaf, Work.isHurried());
        root = roots.get();
    }

    void startKernel(long id, int computations) {
        pool.execute(() -> {
            root.compute();
            long answers = 0;
            for (long next = id + 1; next < id + computations; next++) {
                Tally.own().submit(next);
                Kernel again = roots.get();
                again.compute();
                answers += again.answer();
                Tally.own().complete(next);
            }
            laterAnswers = answers;
            Harness.finish(id, id, 0, 0);
        });
    }

    static long[] readKernel() {
        return new long[] {root.answer() + laterAnswers, root.joins()};
    }

    long loop(long first, long count, long grain) {
        long start = System.nanoTime();
        pool.invoke(new Range(first, first + count, grain));
        return System.nanoTime() - start;
    }
}
