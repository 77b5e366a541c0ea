package poolbench;

import java.util.concurrent.locks.LockSupport;

/** Performs a task's computation and sleep. This class mirrors workloads/tasks/task.c, step for
 * step. */
final class Work {
    private Work() {}

    /** This field is not final. With a constant multiplier, the JIT would fold several steps of
     * compute() into one. */
    private static long multiplier = Distribution.STRIDE;

    /** The cap on a task's work and on its sleep. jvm.c writes it only while no task exists. */
    static double longestNs = Double.POSITIVE_INFINITY;

    static boolean isHurried() {
        return longestNs < Double.POSITIVE_INFINITY;
    }

    static void perform(long id, double extraWorkNs, double extraSleepNs) {
        double workNs = Settings.WORKS ? extraWorkNs + Settings.WORK.drawNs(id) : extraWorkNs;
        if (workNs > 0) {
            Tally tally = Tally.own();
            long steps = Math.round(Math.min(workNs, longestNs) * Settings.STEPS_PER_NS);
            tally.chain = compute(tally.chain, steps);
        }
        double sleepNs = Settings.SLEEPS ? extraSleepNs + Settings.SLEEP.drawNs(id) : extraSleepNs;
        if (sleepNs > 0) {
            sleep(Math.round(Math.min(sleepNs, longestNs)));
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

    private static void sleep(long ns) {
        long end = System.nanoTime() + ns;
        for (long left = ns; left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}
