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

/** The base class of the Java pools. It defines the tasks and the methods that jvm.c calls. Each
 * subclass must have a constructor that takes a Config. */
abstract class Pool {
    interface Task extends Runnable {
        /** The submitting thread calls this if the pool will never run the task. */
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

    /** Returns the name and version of the pool's library, or null for a JDK pool. A subclass for a
     * third-party pool hides this method with its own. */
    static String library() {
        return null;
    }

    /** Returns the JVM's version and all its options. Secrets are masked, because result files get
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

    /** Submits the task, or throws RejectedExecutionException if the pool rejects it. */
    abstract void execute(Runnable task);

    /** Runs the queued tasks, and returns once every thread has called enlist and is about to
     * end. */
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

    /** An untimed task, which records its own completion in its thread's Tally. */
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

    /** Returns the pool as an ExecutorService. A subclass that supports futures overrides this. */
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

    /** Runs the futures workload, as workloads/kinds/futures.c does. Returns whether every future
     * gave the right value. */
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

    /** A task whose completion the C code counts, instead of a Java Tally. */
    private abstract static class NativeTask implements Task {
        boolean rejected;

        @Override
        public final void reject() {
            rejected = true;
        }
    }

    /** Submits a timed task; the arguments are the fields of struct managed_task. Returns the time
     * at which this method was entered, or 0 if the pool rejected the task. */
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
