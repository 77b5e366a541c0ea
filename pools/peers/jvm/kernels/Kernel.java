package poolbench;

import java.util.concurrent.RecursiveAction;
import java.util.function.Supplier;

/** One task of a fork-join computation. Each subclass mirrors a file in workloads/kinds/kernels,
 * and makes the same joins. */
@SuppressWarnings("serial")
abstract class Kernel extends RecursiveAction {
    long answer;
    long joins;

    /** Returns a source of root tasks. `small` asks for a smaller computation, which is enough to
     * warm up the JIT compiler. */
    static Supplier<Kernel> roots(String name, int n, long firstLeaf, boolean small) {
        switch (name) {
        case "fib":
            return () -> new Fib(small ? Math.min(n, 18) : n);
        case "nqueens":
            return () -> Queens.empty(small ? Math.min(n, 9) : n);
        case "uts":
            return () -> Uts.tree(n, small);
        case "sort":
            return () -> Sort.shuffled(small ? Math.min(n, 20_000) : n);
        case "tree":
            return Tree.series(small ? Math.min(n, 10) : n, firstLeaf);
        default:
            throw new IllegalArgumentException("there is no Java kernel for " + name);
        }
    }

    @Override
    protected abstract void compute();

    /** answer() and joins() are called on the root task after it has ended, outside the timed
     * part. */
    long answer() {
        return answer;
    }

    long joins() {
        return joins;
    }

    /** Runs `a` on this thread while `b` is available to other workers, and then adds up their
     * results. */
    final void both(Kernel a, Kernel b) {
        b.fork();
        a.compute();
        b.join();
        answer += a.answer + b.answer;
        joins += a.joins + b.joins + 1;
    }
}
