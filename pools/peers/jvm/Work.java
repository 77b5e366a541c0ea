package poolbench;

import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** A task's computation and sleep. It mirrors workloads/tasks/task.c, step for step. */
final class Work {
    private Work() {}

    private static final long STRIDE = 0x9e3779b97f4a7c15L;
    private static final int EXPONENTIAL = 1;
    private static final int UNIFORM = 2;

    /** Not final: with constants, the compiler would fold several steps into one. */
    private static long multiplier = STRIDE;

    static void perform(Tally tally, long id) {
        if (Settings.WORK_NS > 0) {
            double ns = draw(Settings.WORK_SHAPE, Settings.WORK_NS, Settings.WORK_HALF_WIDTH_NS,
                             Settings.SEED, id);
            tally.chain = compute(tally.chain, Math.round(ns * Settings.STEPS_PER_NS));
        }
        if (Settings.SLEEP_NS > 0) {
            double ns = draw(Settings.SLEEP_SHAPE, Settings.SLEEP_NS, Settings.SLEEP_HALF_WIDTH_NS,
                             ~Settings.SEED, id);
            long end = System.nanoTime() + Math.round(ns);
            for (long left = Math.round(ns); left > 0; left = end - System.nanoTime()) {
                LockSupport.parkNanos(left);
            }
        }
    }

    private static long compute(long start, long steps) {
        long factor = multiplier;
        long x = start;
        for (long i = 0; i < steps; i++) {
            x = x * factor + 1;
        }
        return x;
    }

    private static double draw(int shape, double mean, double halfWidth, long seed, long id) {
        if (shape != EXPONENTIAL && shape != UNIFORM) {
            return mean;
        }
        // SplittableRandom is SplitMix64, so a task costs what the C task of the same id does.
        double fraction = new SplittableRandom(seed + id * STRIDE).nextDouble();
        return shape == EXPONENTIAL ? -mean * Math.log1p(-fraction)
                                    : mean + halfWidth * (2 * fraction - 1);
    }
}
