/* The limit that cgroups put on this process's CPU time, as `docker --cpus` does. */
#ifndef HARNESS_MACHINE_QUOTA_H
#define HARNESS_MACHINE_QUOTA_H

/* Each is NAN where there is no quota. */
struct quota {
    double cpus;                         /* The tightest quota of this cgroup and its ancestors. */
    double throttled_periods, throttled; /* So far. The latter is in seconds. */
};

/* Reads ROOT/proc and ROOT/sys. root is "" except in tests. */
struct quota quota_read(const char *root);

#endif
