package poolbench;

/** A pool's thread. Each library has a class of thread of its own, so this is an interface. */
interface Worker {
    Pool pool();

    /** Kept in a field, which is quicker to reach than a ThreadLocal. */
    Tally tally();

    final class Plain extends Thread implements Worker {
        private final Pool pool;
        private Tally tally;

        Plain(Pool pool, Runnable body) {
            super(body);
            this.pool = pool;
        }

        @Override
        public Pool pool() {
            return pool;
        }

        @Override
        public Tally tally() {
            return tally != null ? tally : (tally = new Tally());
        }
    }
}
