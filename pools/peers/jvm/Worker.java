package poolbench;

/** A pool's worker thread. This is an interface because each library has its own thread class. */
interface Worker {
    /** Returns the thread's tally. The tally is kept in a field, which is quicker to reach than a
     * ThreadLocal. */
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
