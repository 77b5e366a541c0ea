package poolbench;

/** The part of struct pool_config that a Java pool can honour. */
final class Config {
    final int core;
    final int max;
    final long keepAliveNs;
    final int queue;
    final int capacity;
    final boolean discard;

    Config(int core, int max, long keepAliveNs, int queue, int capacity, boolean discard) {
        this.core = core;
        this.max = max;
        this.keepAliveNs = keepAliveNs;
        this.queue = queue;
        this.capacity = capacity;
        this.discard = discard;
    }
}
