package poolbench;

import java.nio.ByteBuffer;

/** The calls into jvm.c. None is made for each timed task. */
final class Harness {
    private Harness() {}

    static native void run(long task, long arg);

    /** The calling thread's tally. Called once for each thread. */
    static native ByteBuffer ownTally();

    /** Wakes the producer that is waiting for room in the backlog. */
    static native void ring();
}
