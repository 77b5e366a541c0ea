package poolbench;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** One thread's task counts, stored in the harness's memory. This class mirrors
 * workloads/runtime/ledger.h, including its memory orders. */
final class Tally {
    private static final VarHandle FIELD =
        MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    /** The tallies of threads that are not Workers. This field may be replaced only before the
     * first task. */
    static ThreadLocal<Tally> ofOthers = new ThreadLocal<>();

    private final ByteBuffer memory = Harness.ownTally();

    /** Each task's computation starts from the previous task's result, kept here, so that the CPU
     * cannot overlap their work. */
    long chain;

    /** Returns the calling thread's tally. The result is valid only until the caller blocks,
     * because a virtual thread may then move to another carrier thread. */
    static Tally own() {
        Thread thread = Thread.currentThread();
        if (thread instanceof Worker) {
            return ((Worker) thread).tally();
        }
        Tally tally = ofOthers.get();
        if (tally == null) {
            ofOthers.set(tally = new Tally());
        }
        return tally;
    }

    void submit(long id) {
        add(Settings.SUBMITTED, 1);
        add(Settings.SUBMITTED_SUM, fingerprint(id));
    }

    void complete(long id) {
        settle(fingerprint(id), 1);
    }

    void completeRange(long begin, long end) {
        settle(Distribution.random(0, end) - Distribution.random(0, begin), end - begin);
    }

    void reject(long id, long forfeited) {
        add(Settings.REJECTED, 1);
        add(Settings.FORFEITED, forfeited);
        settle(fingerprint(id), 1 + forfeited);
    }

    private void settle(long sum, long count) {
        add(Settings.SETTLED_SUM, sum);
        long settled = (long) FIELD.get(memory, Settings.SETTLED) + count;
        FIELD.setRelease(memory, Settings.SETTLED, settled);
        if (settled >= (long) FIELD.getOpaque(memory, Settings.RING_AT)) {
            Harness.ring();
        }
    }

    private void add(int offset, long amount) {
        FIELD.set(memory, offset, (long) FIELD.get(memory, offset) + amount);
    }

    private static long fingerprint(long id) {
        return id * (id + Settings.FINGERPRINT_OFFSET);
    }
}
