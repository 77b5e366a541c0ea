package poolbench;

/** What jvm.c's configure sent. Loaded only after that, so the compiler treats all as constants. */
final class Settings {
    private Settings() {}

    private static final long[] INTEGERS = Pool.integers;
    private static final double[] REALS = Pool.reals;

    static final int SETTLED = (int) INTEGERS[0];
    static final int RING_AT = (int) INTEGERS[1];
    static final int SETTLED_SUM = (int) INTEGERS[2];
    static final int SUBMITTED = (int) INTEGERS[3];
    static final int SUBMITTED_SUM = (int) INTEGERS[4];
    static final int REJECTED = (int) INTEGERS[5];
    static final int FORFEITED = (int) INTEGERS[6];
    static final long FINGERPRINT_OFFSET = INTEGERS[7];
    static final long SEED = INTEGERS[8];
    static final int DEPTH = (int) INTEGERS[9];
    static final int WORK_SHAPE = (int) INTEGERS[10];
    static final int SLEEP_SHAPE = (int) INTEGERS[11];

    static final double STEPS_PER_NS = REALS[0];
    static final double WORK_NS = REALS[1];
    static final double WORK_HALF_WIDTH_NS = REALS[2];
    static final double SLEEP_NS = REALS[3];
    static final double SLEEP_HALF_WIDTH_NS = REALS[4];
}
