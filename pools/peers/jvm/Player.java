package poolbench;

import java.nio.LongBuffer;
import java.util.concurrent.locks.LockSupport;

/** One producer of the pingpong workload, mirroring workloads/kinds/pingpong.c. The player submits
 * itself as the task. */
final class Player implements Pool.Task {
    private static final int POLLS_PER_CLOCK_READ = 64;

    private final Thread producer = Thread.currentThread();
    // The producer writes id before it submits, and the task writes the times before it answers.
    private long id;
    private long start;
    private long finish;
    private volatile boolean answered;
    private volatile boolean asleep;

    /** Makes round trips until `trips` is full, writing each as a struct managed_trip. Returns
     * false if a task does not answer in time. */
    boolean play(Pool pool, long first, long stride, long spinNs, long patienceNs, LongBuffer trips) {
        for (long next = first; trips.hasRemaining(); next += stride) {
            if (!trip(pool, next, spinNs, patienceNs, trips)) {
                return false;
            }
        }
        return true;
    }

    /** Makes one round trip. This is a separate method because the JIT compiles a hot method long
     * before a hot loop. Slow code between two trips would give ForkJoinPool's worker time to
     * park. */
    private boolean trip(Pool pool, long next, long spinNs, long patienceNs, LongBuffer trips) {
        long sent = System.nanoTime();
        id = next;
        answered = false;
        pool.submit(this);
        long submitted = System.nanoTime();
        if (!await(submitted, spinNs, patienceNs)) {
            return false;
        }
        long now = System.nanoTime();
        trips.put(sent).put(submitted).put(start).put(finish).put(now);
        return true;
    }

    @Override
    public void run() {
        long own = id;
        long began = System.nanoTime();
        Work.perform(own, 0, 0);
        answer(began, System.nanoTime());
        Tally.own().complete(own);
    }

    @Override
    public void reject() {
        answer(0, 0);
        Tally.own().reject(id, 0);
    }

    private void answer(long began, long ended) {
        start = began;
        finish = ended;
        answered = true;
        if (asleep) {
            LockSupport.unpark(producer);
        }
    }

    private boolean await(long begin, long spinNs, long patienceNs) {
        while (spinNs > 0 && System.nanoTime() - begin < spinNs) {
            for (int i = 0; i < POLLS_PER_CLOCK_READ; i++) {
                if (answered) {
                    return true;
                }
                Thread.onSpinWait();
            }
        }
        asleep = true;
        while (!answered && System.nanoTime() - begin < spinNs + patienceNs) {
            LockSupport.parkNanos(patienceNs);
        }
        asleep = false;
        return answered;
    }
}
