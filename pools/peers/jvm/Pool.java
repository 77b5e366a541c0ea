package poolbench;

import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** What jvm.c calls, and the tasks. A subclass has a constructor that takes a Config. */
abstract class Pool {
    interface Task extends Runnable {
        /** Called on the submitting thread if the pool will never run this task. */
        void reject();
    }

    private static final int NODE_SHIFT = 40;
    private static final String SECRET =
        "(?is)((?:pass|pwd|secret|token|key|credential|auth|header)[^=]*=|://(?=[^/]*@)).*";

    static long[] integers;
    static double stepsPerNs;
    static double[] work;
    static double[] sleep;

    static void configure(long[] givenIntegers, double givenStepsPerNs, double[] givenWork,
                          double[] givenSleep) {
        integers = givenIntegers;
        stepsPerNs = givenStepsPerNs;
        work = givenWork;
        sleep = givenSleep;
    }

    /** A subclass for a pool from outside the JDK hides this method, to give its name and
     * version. */
    static String library() {
        return null;
    }

    /** The JVM's version and all its options. Secrets are masked, because result files get
     * shared. */
    static String runtime(String library) {
        StringBuilder text = new StringBuilder(library != null ? library + " on " : "");
        text.append(System.getProperty("java.vm.name"));
        text.append(' ').append(System.getProperty("java.runtime.version"));
        for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
            text.append(' ').append(option.replaceFirst(SECRET, "$1***"));
        }
        return text.toString();
    }

    static long compilationMs() {
        return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
    }

    private final long handle;

    Pool(Config config) {
        handle = config.handle;
    }

    /** Each of the pool's threads calls this first. */
    final void enlist() {
        Harness.enlist(handle);
    }

    final Runnable enlisted(Runnable body) {
        return () -> {
            enlist();
            body.run();
        };
    }

    /** May throw RejectedExecutionException. */
    abstract void execute(Runnable task);

    /** Runs what is queued, and returns once every thread has enlisted and is about to end. */
    abstract void stop() throws Exception;

    static void stop(ExecutorService service) throws InterruptedException {
        service.shutdown();
        service.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    }

    final void submit(Task task) {
        try {
            execute(task);
        } catch (RejectedExecutionException aborted) {
            task.reject();
        }
    }

    /** A task that reads no clock, and counts itself. */
    private final class Node implements Task {
        private final long id;

        Node(long id) {
            this.id = id;
        }

        @Override
        public void run() {
            runNode(id);
        }

        @Override
        public void reject() {
            Tally.own().reject(id, Settings.DEPTH > 0 ? (2L << levelsBelow(id)) - 2 : 0);
        }
    }

    /** Submits a task that calls runNode(id). */
    void submitNode(long id) {
        submit(new Node(id));
    }

    final void submitSeries(long first, long stride, long count) {
        for (long i = 0; i < count; i++) {
            submitNode(first + i * stride);
        }
    }

    final void runNode(long id) {
        Work.perform(id, 0, 0);
        if (Settings.DEPTH > 0 && levelsBelow(id) > 0) {
            for (long child = 1; child <= 2; child++) {
                long childId = id + (((id >>> NODE_SHIFT) + child) << NODE_SHIFT);
                Tally.own().submit(childId);
                submitNode(childId);
            }
        }
        Tally.own().complete(id);
    }

    private static int levelsBelow(long id) {
        return Settings.DEPTH - (63 - Long.numberOfLeadingZeros((id >>> NODE_SHIFT) + 1));
    }

    /** A subclass that has futures overrides this. */
    ExecutorService service() {
        throw new UnsupportedOperationException();
    }

    private static Callable<Long> callOf(long id) {
        return () -> {
            Work.perform(id, 0, 0);
            Tally.own().complete(id);
            return id;
        };
    }

    /** Does what workloads/kinds/futures.c does. Returns whether every value was right. */
    final boolean call(long first, long count, int batch)
        throws InterruptedException, ExecutionException {
        ExecutorService service = service();
        List<Callable<Long>> calls = new ArrayList<>(batch);
        boolean right = true;
        for (long id = first; id < first + count;) {
            if (batch == 1) {
                right &= service.submit(callOf(id)).get() == id++;
                continue;
            }
            calls.clear();
            for (int i = 0; i < batch; i++) {
                calls.add(callOf(id + i));
            }
            for (Future<Long> future : service.invokeAll(calls)) {
                right &= future.get() == id++;
            }
        }
        return right;
    }

    final boolean play(long first, long stride, long spinNs, long patienceNs, ByteBuffer trips) {
        return new Player().play(this, first, stride, spinNs, patienceNs,
                                 trips.order(ByteOrder.nativeOrder()).asLongBuffer());
    }

    /** A task that is counted in C. */
    private abstract static class NativeTask implements Task {
        boolean rejected;

        @Override
        public final void reject() {
            rejected = true;
        }
    }

    /** The arguments are struct managed_task. Returns when it was called, or 0 after a rejection. */
    final long submitTimed(long id, long sizeId, double workNs, double sleepNs, long called) {
        long entered = System.nanoTime();
        long crossingNs = entered - called;
        NativeTask task = new NativeTask() {
            @Override
            public void run() {
                long start = System.nanoTime();
                Work.perform(sizeId, workNs, sleepNs);
                Harness.finish(id, sizeId, start - crossingNs, System.nanoTime() - crossingNs);
            }
        };
        submit(task);
        return task.rejected ? 0 : entered;
    }

    final boolean executeNative(long function, long arg) {
        NativeTask task = new NativeTask() {
            @Override
            public void run() {
                Harness.run(function, arg);
            }
        };
        submit(task);
        return !task.rejected;
    }
}
