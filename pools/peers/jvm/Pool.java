package poolbench;

import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/** What jvm.c calls, and the tasks of flood, fanout and saturate. */
abstract class Pool {
    interface Task extends Runnable {
        /** The pool will never run it. */
        void reject();
    }

    private static final int NODE_SHIFT = 40;
    private static final String SECRET =
        "(?is)((?:pass|pwd|secret|token|key|credential|auth|header)[^=]*=|://(?=[^/]*@)).*";

    static long[] integers;
    static double[] reals;

    static Pool create(boolean forkJoin, int core, int max, long keepAliveNs, int queue, int capacity,
                       boolean discard) {
        return forkJoin ? new ForkJoin(max)
                        : new Executor(core, max, keepAliveNs, queue, capacity, discard);
    }

    static void configure(long[] givenIntegers, double[] givenReals) {
        integers = givenIntegers;
        reals = givenReals;
    }

    /** The JVM's version and its options from every source. Result files get shared, so no secrets. */
    static String runtime() {
        StringBuilder text = new StringBuilder(System.getProperty("java.vm.name"));
        text.append(' ').append(System.getProperty("java.runtime.version"));
        for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
            text.append(' ').append(option.replaceFirst(SECRET, "$1***"));
        }
        return text.toString();
    }

    static long compilationMs() {
        return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
    }

    abstract ExecutorService service();

    abstract void submit(Task task);

    /** Submits a task that calls runNode(id). */
    abstract void submitNode(long id);

    final void submitSeries(long first, long stride, long count) {
        for (long i = 0; i < count; i++) {
            submitNode(first + i * stride);
        }
    }

    final void runNode(long id) {
        Tally tally = Tally.own();
        Work.perform(tally, id);
        if (Settings.DEPTH > 0 && levelsBelow(id) > 0) {
            for (long child = 1; child <= 2; child++) {
                long childId = id + (((id >>> NODE_SHIFT) + child) << NODE_SHIFT);
                tally.submit(childId);
                submitNode(childId);
            }
        }
        tally.complete(id);
    }

    static void rejectNode(long id) {
        Tally.own().reject(id, Settings.DEPTH > 0 ? (2L << levelsBelow(id)) - 2 : 0);
    }

    private static int levelsBelow(long id) {
        return Settings.DEPTH - (63 - Long.numberOfLeadingZeros((id >>> NODE_SHIFT) + 1));
    }

    final boolean play(long first, long stride, long spinNs, long patienceNs, ByteBuffer trips) {
        return new Player().play(this, first, stride, spinNs, patienceNs,
                                 trips.order(ByteOrder.nativeOrder()).asLongBuffer());
    }

    /** A C task, which is never timed. */
    private static final class NativeTask implements Task {
        private final long function;
        private final long arg;
        boolean rejected; // Both policies call reject on the submitting thread.

        NativeTask(long function, long arg) {
            this.function = function;
            this.arg = arg;
        }

        @Override
        public void run() {
            Harness.run(function, arg);
        }

        @Override
        public void reject() {
            rejected = true;
        }
    }

    final boolean executeNative(long function, long arg) {
        NativeTask task = new NativeTask(function, arg);
        submit(task);
        return !task.rejected;
    }

    final void destroy() throws InterruptedException {
        service().shutdown();
        service().awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    }
}
