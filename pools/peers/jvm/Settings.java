package poolbench;

/** The values that jvm.c's configure function sent. This class is loaded after that call, so the
 * JIT treats the values as constants. */
final class Settings {
    private Settings() {}

    private static final long[] INTEGERS = Pool.integers;

    static final int SETTLED = (int) INTEGERS[0];
    static final int RING_AT = (int) INTEGERS[1];
    static final int SETTLED_SUM = (int) INTEGERS[2];
    static final int SUBMITTED = (int) INTEGERS[3];
    static final int SUBMITTED_SUM = (int) INTEGERS[4];
    static final int REJECTED = (int) INTEGERS[5];
    static final int FORFEITED = (int) INTEGERS[6];
    static final long FINGERPRINT_OFFSET = INTEGERS[7];
    static final int DEPTH = (int) INTEGERS[8];
    static final long SEED = INTEGERS[9];
    private static final long CLASS_SEED = INTEGERS[10];

    static final double STEPS_PER_NS = Pool.stepsPerNs;
    static final Distribution WORK = new Distribution(Pool.work, SEED, CLASS_SEED);
    static final Distribution SLEEP = new Distribution(Pool.sleep, ~SEED, CLASS_SEED);
    static final boolean WORKS = !WORK.isZero();
    static final boolean SLEEPS = !SLEEP.isZero();
}
