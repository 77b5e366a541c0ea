package poolbench;

/** A pool's thread. Each library has a class of thread of its own, so this is an interface. */
interface Worker {
    /** Kept in a field, which is quicker to reach than a ThreadLocal. */
    Tally tally();

    final class Plain extends Thread implements Worker {
        private Tally tally;

        Plain(Runnable body) {
            super(body);
        }

        @Override
        public Tally tally() {
            return tally != null ? tally : (tally = new Tally());
        }
    }
}
