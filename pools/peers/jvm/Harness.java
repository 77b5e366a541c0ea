package poolbench;

import java.nio.ByteBuffer;

/** The calls into jvm.c. None is made between a task's start and its finish. */
final class Harness {
    private Harness() {}

    static native void run(long task, long arg);

    /** Makes the destruction of that pool wait until the calling thread has ended. */
    static native void enlist(long handle);

    /** Ends a task that has read the clock. */
    static native void finish(long id, long sizeId, long start, long finish);

    /** The calling thread's tally. Called once for each thread. */
    static native ByteBuffer ownTally();

    /** Wakes the producer that is waiting for room in the backlog. */
    static native void ring();
}
