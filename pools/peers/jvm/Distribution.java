package poolbench;

import java.util.SplittableRandom;

/** Draws task sizes. This class mirrors workloads/tasks/distribution.c, so a Java task costs the
 * same as the C task with the same id. */
final class Distribution {
    static final long STRIDE = 0x9e3779b97f4a7c15L;

    // These values must match enum key_shape.
    private static final int EXPONENTIAL = 1;
    private static final int UNIFORM = 2;
    private static final int LOGNORMAL = 3;
    // These are the positions of the numbers that jvm.c sends for each class of tasks. A
    // distribution that is not a mix has one class.
    private static final int SHARE = 0;
    private static final int SHAPE = 1;
    private static final int MEAN = 2;
    private static final int HALF_WIDTH = 3;
    private static final int SIGMA = 4;
    private static final int FIELDS = 5;

    private static final double HIGHEST_SIGMAS = 5;

    private final double[] classes;
    private final long seed;
    private final long classSeed;

    Distribution(double[] classes, long seed, long classSeed) {
        this.classes = classes;
        this.seed = seed;
        this.classSeed = classSeed;
    }

    boolean isZero() {
        return classes.length == FIELDS && classes[MEAN] == 0;
    }

    double drawNs(long id) {
        int at = classes.length > FIELDS ? pickClass(id) : 0;
        double mean = classes[at + MEAN];
        switch ((int) classes[at + SHAPE]) {
        case EXPONENTIAL:
            return mean * exponential(random(seed, id));
        case UNIFORM:
            return mean + classes[at + HALF_WIDTH] * (2 * fraction(random(seed, id)) - 1);
        case LOGNORMAL:
            double sigma = classes[at + SIGMA];
            double sigmas = Math.min(normal(random(seed, id)), HIGHEST_SIGMAS);
            return mean * Math.exp(sigma * (sigmas - sigma / 2));
        default:
            return mean;
        }
    }

    private int pickClass(long id) {
        double rest = fraction(random(classSeed, id));
        int at = 0;
        for (; at + FIELDS < classes.length && rest >= classes[at + SHARE]; at += FIELDS) {
            rest -= classes[at + SHARE];
        }
        return at;
    }

    /** Returns the same number as random_at in C, because SplittableRandom also uses SplitMix64. */
    static long random(long seed, long index) {
        return new SplittableRandom(seed + index * STRIDE).nextLong();
    }

    private static double fraction(long bits) {
        return (bits >>> 11) * 0x1p-53;
    }

    private static double exponential(long bits) {
        return -Math.log1p(-fraction(bits));
    }

    private static double normal(long bits) {
        return Math.sqrt(2 * exponential(bits)) * Math.cos(2 * Math.PI * fraction(random(bits, 0)));
    }
}
