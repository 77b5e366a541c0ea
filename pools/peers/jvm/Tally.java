package poolbench;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** One thread's books, in the harness's memory. It mirrors workloads/runtime/ledger.h, orderings included. */
final class Tally {
    /** A worker keeps its tally in a field, which is quicker to reach than a ThreadLocal. */
    interface Holder {
        Tally tally();
    }

    private static final VarHandle FIELD =
        MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final ThreadLocal<Tally> OF_PRODUCERS = ThreadLocal.withInitial(Tally::new);

    private final ByteBuffer memory = Harness.ownTally();

    /** Carried from task to task, so that the CPU cannot overlap their work. */
    long chain;

    static Tally own() {
        Thread thread = Thread.currentThread();
        return thread instanceof Holder ? ((Holder) thread).tally() : OF_PRODUCERS.get();
    }

    void submit(long id) {
        add(Settings.SUBMITTED, 1);
        add(Settings.SUBMITTED_SUM, fingerprint(id));
    }

    void complete(long id) {
        settle(id, 1);
    }

    void reject(long id, long forfeited) {
        add(Settings.REJECTED, 1);
        add(Settings.FORFEITED, forfeited);
        settle(id, 1 + forfeited);
    }

    private void settle(long id, long count) {
        add(Settings.SETTLED_SUM, fingerprint(id));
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
