package poolbench;

import java.nio.ByteBuffer;

/** The native methods that jvm.c implements. None is called between a task's start and its
 * finish. */
final class Harness {
    private Harness() {}

    static native void run(long task, long arg);

    /** Registers the calling thread with the pool, so that destroying the pool waits until the
     * thread has ended. */
    static native void enlist(long handle);

    /** Reports that a timed task has ended, with its start and finish times. */
    static native void finish(long id, long sizeId, long start, long finish);

    /** Returns the memory that holds the calling thread's task counts. Each thread calls this
     * once. */
    static native ByteBuffer ownTally();

    /** Wakes the producer that is waiting for room in the backlog. */
    static native void ring();
}
