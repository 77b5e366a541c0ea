import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.*;

/** Runs scenarios (see docs/architecture.md) on this JVM's ThreadPoolExecutor and prints one line per op. */
public final class Oracle {
    static final long SHORT_NS = 100_000L, LONG_NS = 3_600_000_000_000L, SETTLE_NS = 30_000_000_000L;

    /** The scenario itself is wrong, as opposed to the pool refusing an argument. */
    static final class BadScenario extends RuntimeException {
        BadScenario(String why) { super(why); }
    }

    static final class PlannedFailure extends RuntimeException {
        PlannedFailure() { super(null, null, false, false); }
    }

    /** Where a worker is. Only a pool with no MOVING worker can be at rest. */
    enum Place { MOVING, AT_GATE, IN_QUEUE }

    interface Wait { Runnable get() throws InterruptedException; }

    /** One scenario: a pool, its tasks, and the bookkeeping that detects rest without guessing. */
    static final class Stage {
        final Object mon = new Object();            // guards everything workers touch below
        final Set<WorkerThread> live = new HashSet<>();
        final List<Task> tasks = new ArrayList<>();
        int handoffs;                               // accepted by the sync queue, not yet picked up
        int rejected, before, after, terminated;
        Throwable surprise;
        BlockingQueue<Runnable> queue;
        ThreadPoolExecutor pool;

        final class WorkerThread extends Thread {
            Place place = Place.MOVING;

            WorkerThread(Runnable body) { super(body); setDaemon(true); }

            @Override public void start() {
                synchronized (mon) { live.add(this); }
                super.start();
            }

            @Override public void run() {
                try {
                    super.run();
                } catch (PlannedFailure expected) {
                    // The pool has already handled the loss of this worker.
                } catch (Throwable t) {
                    synchronized (mon) { surprise = t; }
                } finally {
                    synchronized (mon) { live.remove(this); }
                }
            }

            @Override public void interrupt() {
                synchronized (mon) { place = Place.MOVING; super.interrupt(); }
            }
        }

        final class Task implements Runnable {
            final CountDownLatch gate = new CountDownLatch(1);
            char state = '-';
            boolean mustFail;
            WorkerThread runner;
            Future<?> future;

            @Override public void run() {
                if (!(Thread.currentThread() instanceof WorkerThread)) {
                    synchronized (mon) { state = 'C'; }
                    return;
                }
                synchronized (mon) {
                    state = 'R';
                    runner = (WorkerThread) Thread.currentThread();
                    if (!runner.isInterrupted()) runner.place = Place.AT_GATE;
                }
                try {
                    gate.await();
                } catch (InterruptedException e) {
                    synchronized (mon) { state = 'I'; }
                    return;
                }
                synchronized (mon) {
                    state = mustFail ? 'F' : 'D';
                    if (mustFail) throw new PlannedFailure();
                }
            }

            Runnable queued() { return future != null ? (Runnable) future : this; }
        }

        /** Wraps a worker's wait on the queue. A wait that will expire by itself is not rest. */
        Runnable watch(long nanos, Wait wait) throws InterruptedException {
            WorkerThread me = (WorkerThread) Thread.currentThread();
            synchronized (mon) {
                if (nanos > SHORT_NS && !me.isInterrupted()) me.place = Place.IN_QUEUE;
            }
            Runnable got = null;
            try {
                return got = wait.get();
            } finally {
                synchronized (mon) {
                    me.place = Place.MOVING;
                    if (got != null && queue instanceof SynchronousQueue) handoffs--;
                }
            }
        }

        final class Linked extends LinkedBlockingQueue<Runnable> {
            Linked(int capacity) { super(capacity); }
            @Override public Runnable take() throws InterruptedException {
                return watch(LONG_NS, () -> super.take());
            }
            @Override public Runnable poll(long t, TimeUnit u) throws InterruptedException {
                return watch(u.toNanos(t), () -> super.poll(t, u));
            }
        }

        final class Array extends ArrayBlockingQueue<Runnable> {
            Array(int capacity) { super(capacity); }
            @Override public Runnable take() throws InterruptedException {
                return watch(LONG_NS, () -> super.take());
            }
            @Override public Runnable poll(long t, TimeUnit u) throws InterruptedException {
                return watch(u.toNanos(t), () -> super.poll(t, u));
            }
        }

        final class Sync extends SynchronousQueue<Runnable> {
            @Override public Runnable take() throws InterruptedException {
                return watch(LONG_NS, () -> super.take());
            }
            @Override public Runnable poll(long t, TimeUnit u) throws InterruptedException {
                return watch(u.toNanos(t), () -> super.poll(t, u));
            }
            @Override public boolean offer(Runnable r) {
                boolean taken = super.offer(r);
                if (taken) synchronized (mon) { handoffs++; }
                return taken;
            }
        }

        boolean atRest() {
            // Size first: once a worker has dequeued, it is either not parked or already MOVING.
            boolean empty = queue.isEmpty();
            synchronized (mon) {
                if (surprise != null) throw new IllegalStateException("worker crashed", surprise);
                if (handoffs != 0) return false;
                for (WorkerThread w : live) {
                    if (w.place == Place.MOVING) return false;
                    if (w.place != Place.IN_QUEUE) continue;
                    Thread.State s = w.getState();
                    if (!empty || (s != Thread.State.WAITING && s != Thread.State.TIMED_WAITING)) return false;
                }
                return true;
            }
        }

        void settle() {
            long start = System.nanoTime();
            while (!atRest()) {
                if (System.nanoTime() - start > SETTLE_NS) throw new IllegalStateException("pool never came to rest");
                java.util.concurrent.locks.LockSupport.parkNanos(100_000L);
            }
        }

        /** Performs one op, waits for rest, and returns the output line. */
        String step(String[] w) {
            if ((pool == null) != w[0].equals("new")) throw new BadScenario("new must come first, and once");
            String result;
            try {
                result = perform(w);
            } catch (IllegalArgumentException e) {
                if (pool == null) throw new BadScenario("the pool refused these arguments");
                result = "invalid";
            } catch (RejectedExecutionException e) {
                result = "rejected";
            }
            settle();
            return String.join(" ", w) + " -> " + result + " | " + observe();
        }

        String perform(String[] w) {
            switch (w[0] + "/" + (w.length - 1)) {
            case "new/5":
                create(number(w[1]), number(w[2]), keepAlive(w[3]), w[4], w[5]);
                return "ok";
            case "exec/1":
            case "submit/1": {
                if (number(w[1]) != tasks.size()) throw new BadScenario("next task id is " + tasks.size());
                Task t = new Task();
                tasks.add(t);
                if (w[0].equals("exec")) pool.execute(t); else t.future = pool.submit(t);
                return "ok";
            }
            case "release/1":
            case "fail/1": {
                Task t = task(w[1]);
                synchronized (mon) {
                    if (t.state != 'R') return "false";
                    t.mustFail = w[0].equals("fail");
                    t.runner.place = Place.MOVING;
                }
                t.gate.countDown();
                return "true";
            }
            case "cancel/2": {
                Task t = task(w[1]);
                boolean interrupt = flag(w[2]);
                return String.valueOf(t.future != null && t.future.cancel(interrupt));
            }
            case "remove/1":
                return String.valueOf(pool.remove(task(w[1]).queued()));
            case "purge/0":
                pool.purge();
                return "ok";
            case "prestart/0":
                return String.valueOf(pool.prestartCoreThread());
            case "set/2":
                set(w[1], w[2]);
                return "ok";
            case "shutdown/0":
                pool.shutdown();
                return "ok";
            case "shutdownnow/0": {
                StringJoiner ids = new StringJoiner(",", "[", "]");
                for (Runnable r : pool.shutdownNow())
                    for (int i = 0; i < tasks.size(); i++)
                        if (tasks.get(i).queued() == r) ids.add(String.valueOf(i));
                return ids.toString();
            }
            default:
                throw new BadScenario("unknown op, or wrong number of arguments");
            }
        }

        void set(String what, String value) {
            switch (what) {
            case "core":
                if (number(value) > pool.getCorePoolSize() && cancelledInQueue())
                    throw new BadScenario("raising core with a cancelled future queued is a race; purge first");
                pool.setCorePoolSize(number(value));
                break;
            case "max": pool.setMaximumPoolSize(number(value)); break;
            case "keepalive": pool.setKeepAliveTime(keepAlive(value), TimeUnit.NANOSECONDS); break;
            case "coretimeout": pool.allowCoreThreadTimeOut(flag(value)); break;
            default: throw new BadScenario("unknown setting");
            }
        }

        boolean cancelledInQueue() {
            for (Runnable r : queue)
                if (r instanceof Future && ((Future<?>) r).isCancelled()) return true;
            return false;
        }

        void create(int core, int max, long keepAlive, String kind, String policy) {
            if (kind.equals("linked")) queue = new Linked(Integer.MAX_VALUE);
            else if (kind.startsWith("linked:")) queue = new Linked(number(kind.substring(7)));
            else if (kind.startsWith("array:")) queue = new Array(number(kind.substring(6)));
            else if (kind.equals("sync")) queue = new Sync();
            else throw new BadScenario("unknown queue");
            if (kind.equals("sync") && policy.equals("oldest"))
                throw new BadScenario("sync with oldest overflows the stack when saturated");
            RejectedExecutionHandler real = handler(policy);
            RejectedExecutionHandler counting = (r, p) -> { rejected++; real.rejectedExecution(r, p); };
            pool = new ThreadPoolExecutor(core, max, keepAlive, TimeUnit.NANOSECONDS, queue,
                                          r -> new WorkerThread(r), counting) {
                @Override protected void beforeExecute(Thread t, Runnable r) { synchronized (mon) { before++; } }
                @Override protected void afterExecute(Runnable r, Throwable t) { synchronized (mon) { after++; } }
                @Override protected void terminated() { synchronized (mon) { terminated++; } }
            };
        }

        String observe() {
            StringBuilder states = new StringBuilder(), futures = new StringBuilder();
            String hooks;
            synchronized (mon) {
                for (Task t : tasks) states.append(t.state);
                hooks = before + "/" + after + "/" + terminated;
            }
            for (Task t : tasks) futures.append(futureState(t.future));
            return "state=" + (pool.isTerminated() ? "terminated" : pool.isShutdown() ? "terminating" : "running")
                + " pool=" + pool.getPoolSize() + " active=" + pool.getActiveCount()
                + " queued=" + queue.size() + " completed=" + pool.getCompletedTaskCount()
                + " largest=" + pool.getLargestPoolSize() + " rejected=" + rejected
                + " hooks=" + hooks + " tasks=" + states + " futures=" + futures;
        }

        Task task(String id) {
            int i = number(id);
            if (i < 0 || i >= tasks.size()) throw new BadScenario("no such task");
            return tasks.get(i);
        }

        void close() {
            if (pool == null) return;
            pool.shutdownNow();
            settle();
        }
    }

    static char futureState(Future<?> f) {
        if (f == null) return '.';
        if (f.isCancelled()) return 'x';
        if (!f.isDone()) return 'p';
        try {
            f.get();
            return 'v';
        } catch (ExecutionException e) {
            return 'e';
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static RejectedExecutionHandler handler(String name) {
        switch (name) {
        case "abort": return new ThreadPoolExecutor.AbortPolicy();
        case "caller": return new ThreadPoolExecutor.CallerRunsPolicy();
        case "discard": return new ThreadPoolExecutor.DiscardPolicy();
        case "oldest": return new ThreadPoolExecutor.DiscardOldestPolicy();
        default: throw new BadScenario("unknown policy");
        }
    }

    static long keepAlive(String s) {
        switch (s) {
        case "zero": return 0;
        case "short": return SHORT_NS;
        case "long": return LONG_NS;
        default: throw new BadScenario("keep-alive must be zero, short or long");
        }
    }

    static int number(String s) {
        if (!s.matches("-?[0-9]{1,9}")) throw new BadScenario("not a number: " + s);
        return Integer.parseInt(s);
    }

    static boolean flag(String s) {
        if (!s.equals("0") && !s.equals("1")) throw new BadScenario("expected 0 or 1");
        return s.equals("1");
    }

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintWriter out = new PrintWriter(new OutputStreamWriter(System.out, StandardCharsets.UTF_8));
        Stage stage = null;
        int lineNo = 0;
        try {
            for (String line; (line = in.readLine()) != null; ) {
                lineNo++;
                line = line.replaceFirst("#.*", "").trim();
                if (line.isEmpty()) continue;
                String[] w = line.split("\\s+");
                if (w[0].equals("scenario") && w.length == 2) {
                    if (stage != null) stage.close();
                    stage = new Stage();
                    out.print("scenario " + w[1] + "\n");
                } else if (stage == null) {
                    throw new BadScenario("expected: scenario NAME");
                } else {
                    out.print(stage.step(w) + "\n");
                }
            }
            if (stage != null) stage.close();
        } catch (BadScenario e) {
            out.flush();
            System.err.println("line " + lineNo + ": " + e.getMessage());
            System.exit(2);
        } finally {
            out.flush();
        }
    }
}
