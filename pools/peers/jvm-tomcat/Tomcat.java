package poolbench;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.catalina.util.ServerInfo;
import org.apache.tomcat.util.threads.TaskQueue;
import org.apache.tomcat.util.threads.TaskThread;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;

/** Runs tasks on Tomcat's executor, set up in the same way as in its StandardThreadExecutor. */
final class Tomcat extends Pool {
    private static final class OwnThread extends TaskThread implements Worker {
        private Tally tally;

        OwnThread(Runnable body) {
            super(null, body, "exec");
        }

        @Override
        public Tally tally() {
            return tally != null ? tally : (tally = new Tally());
        }
    }

    private final ThreadPoolExecutor executor;

    static String library() {
        return "Tomcat " + ServerInfo.getServerNumber();
    }

    Tomcat(Config config) {
        super(config);
        TaskQueue queue = new TaskQueue(config.capacity);
        executor = new ThreadPoolExecutor(config.core, config.max, config.keepAliveNs,
                                          TimeUnit.NANOSECONDS, queue,
                                          body -> new OwnThread(enlisted(body)));
        queue.setParent(executor);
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
