package poolbench;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** A task of the unbalanced tree search. It counts a range of one parent's children, and all their
 * descendants. */
@SuppressWarnings("serial")
final class Uts extends Kernel {
    private static final ThreadLocal<MessageDigest> SHA1 = ThreadLocal.withInitial(Uts::newDigest);

    // These fields are assigned only between computations.
    private static boolean geometric;
    private static int deepest;

    private final byte[] parent;
    private final int depth; /* The depth of the parent node. */
    private final int begin;
    private final int end;

    /** Returns the task for a whole tree. The root is treated as the only child of a parent whose
     * state is 16 zero bytes, with the seed as its child index. */
    static Uts tree(int n, boolean small) {
        geometric = n == 1;
        deepest = small ? 5 : geometric ? 10 : Integer.MAX_VALUE;
        int seed = geometric ? 19 : 42;
        return new Uts(new byte[16], -1, seed, seed + 1);
    }

    private Uts(byte[] parent, int depth, int begin, int end) {
        this.parent = parent;
        this.depth = depth;
        this.begin = begin;
        this.end = end;
    }

    @Override
    protected void compute() {
        if (end - begin > 1) {
            int middle = (begin + end) / 2;
            both(new Uts(parent, depth, begin, middle), new Uts(parent, depth, middle, end));
            return;
        }
        byte[] state = hash(parent, begin);
        int count = children(state, depth + 1);
        answer++;
        if (count > 0) {
            Uts below = new Uts(state, depth + 1, 0, count);
            below.compute();
            answer += below.answer;
            joins += below.joins;
        }
    }

    private static int children(byte[] state, int depth) {
        if (depth >= deepest) {
            return 0;
        }
        double u = (ByteBuffer.wrap(state).getInt(16) & Integer.MAX_VALUE) * 0x1p-31;
        if (geometric) {
            return (int) (Math.log(1 - u) / Math.log(0.8));
        }
        return depth == 0 ? 2000 : u < 0.124875 ? 8 : 0;
    }

    private static byte[] hash(byte[] bytes, int number) {
        return SHA1.get().digest(ByteBuffer.allocate(bytes.length + 4).put(bytes).putInt(number).array());
    }

    private static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-1");
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError("every JDK has SHA-1", impossible);
        }
    }
}
