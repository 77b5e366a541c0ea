package poolbench;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** One thread's tally, in the harness's memory. It mirrors workloads/runtime/ledger.h, orderings included. */
final class Tally {
    private static final VarHandle FIELD =
        MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    /** The tallies of threads that are not Workers. Replace it only before the first task. */
    static ThreadLocal<Tally> ofOthers = new ThreadLocal<>();

    private final ByteBuffer memory = Harness.ownTally();

    /** Carried from task to task, so that the CPU cannot overlap their work. */
    long chain;

    /** Valid until the caller blocks, after which a virtual thread may be on another carrier. */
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
