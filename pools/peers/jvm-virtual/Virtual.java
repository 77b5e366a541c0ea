package poolbench;

import java.lang.reflect.Method;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A virtual thread for each task. JDK 21 is reached by reflection, so any JDK compiles this. */
final class Virtual extends Pool {
    private static final Method NEW_EXECUTOR;

    static {
        try {
            NEW_EXECUTOR = Executors.class.getMethod("newVirtualThreadPerTaskExecutor");
            // Keep a tally per carrier thread. One per virtual thread would cost each task a native
            // call.
            Class<?> local = Class.forName("jdk.internal.misc.CarrierThreadLocal");
            @SuppressWarnings("unchecked")
            ThreadLocal<Tally> tallies = (ThreadLocal<Tally>) local.getConstructor().newInstance();
            Tally.ofOthers = tallies;
        } catch (ReflectiveOperationException missing) {
            throw new ExceptionInInitializerError(missing);
        }
    }

    private static boolean schedulerIsSized;

    private final ExecutorService executor;

    Virtual(Config config) throws ReflectiveOperationException {
        super(config);
        // The process has one scheduler, which reads these when the first virtual thread is made.
        if (!schedulerIsSized) {
            System.setProperty("jdk.virtualThreadScheduler.parallelism", String.valueOf(config.max));
            System.setProperty("jdk.virtualThreadScheduler.maxPoolSize", String.valueOf(config.max));
            schedulerIsSized = true;
        }
        executor = (ExecutorService) NEW_EXECUTOR.invoke(null);
    }

    @Override
    void execute(Runnable task) {
        executor.execute(task);
    }

    @Override
    ExecutorService service() {
        return executor;
    }

    @Override
    void stop() throws InterruptedException {
        stop(executor);
    }
}
