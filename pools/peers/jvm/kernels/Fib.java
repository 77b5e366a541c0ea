package poolbench;

/** Computes a Fibonacci number. Only the forked half of each call allocates an object. Joins are
 * not counted as they happen, since counting would add to their cost. */
@SuppressWarnings("serial")
final class Fib extends Kernel {
    private final int n;

    Fib(int n) {
        this.n = n;
    }

    @Override
    protected void compute() {
        answer += fib(n);
    }

    private static long fib(int n) {
        if (n < 2) {
            return n;
        }
        Fib b = new Fib(n - 2);
        b.fork();
        long a = fib(n - 1);
        b.join();
        return a + b.answer;
    }

    /** There is one join fewer than there are leaves, and there are fib(n + 1) leaves. */
    @Override
    long joins() {
        long leaves = 1;
        long before = 0;
        for (int i = 0; i < n; i++) {
            leaves += before;
            before = leaves - before;
        }
        return leaves - 1;
    }
}
