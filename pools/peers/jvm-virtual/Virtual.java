package poolbench;

import java.lang.reflect.Method;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs each task on a new virtual thread. The class calls JDK 21's methods by reflection, so that
 * an older JDK can compile it. */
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
        // The JVM has one scheduler, which reads these properties when the first virtual thread is
        // made.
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
