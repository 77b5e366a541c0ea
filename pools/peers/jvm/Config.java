package poolbench;

/** The fields of the C struct pool_config that a Java pool can honour. */
final class Config {
    final long handle; // The address of struct java_pool.
    final int core;
    final int max;
    final long keepAliveNs;
    final int queue;
    final int capacity;
    final boolean discard;

    Config(long handle, int core, int max, long keepAliveNs, int queue, int capacity,
           boolean discard) {
        this.handle = handle;
        this.core = core;
        this.max = max;
        this.keepAliveNs = keepAliveNs;
        this.queue = queue;
        this.capacity = capacity;
        this.discard = discard;
    }
}
