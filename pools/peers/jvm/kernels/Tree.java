package poolbench;

import java.util.function.Supplier;

/** A balanced tree of joins, each of whose leaves does what a task would. Only the forked half of
 * each join allocates an object. */
@SuppressWarnings("serial")
final class Tree extends Kernel {
    private final long firstId;
    private final int leaves;

    private Tree(long firstId, int leaves) {
        this.firstId = firstId;
        this.leaves = leaves;
    }

    /** Returns a source of trees whose leaves' ids count up from firstId. */
    static Supplier<Kernel> series(int depth, long firstId) {
        long[] next = {firstId};
        return () -> {
            Tree tree = new Tree(next[0], 1 << depth);
            next[0] += tree.leaves;
            return tree;
        };
    }

    @Override
    protected void compute() {
        answer += run(firstId, leaves);
    }

    private static long run(long firstId, int leaves) {
        if (leaves == 1) {
            Work.perform(firstId, 0, 0);
            return 1;
        }
        int half = leaves / 2;
        Tree b = new Tree(firstId + half, half);
        b.fork();
        long a = run(firstId, half);
        b.join();
        return a + b.answer;
    }

    @Override
    long joins() {
        return leaves - 1;
    }
}
