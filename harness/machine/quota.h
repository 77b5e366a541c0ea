/* Reads the cgroup limit on this process's CPU time, such as `docker --cpus` sets. */
#ifndef HARNESS_MACHINE_QUOTA_H
#define HARNESS_MACHINE_QUOTA_H

/* Every field is NAN if there is no quota. */
struct quota {
    double cpus; /* The tightest quota of this cgroup and its ancestors. */
    /* The number of periods, and the seconds, for which the cgroup has been throttled so far. */
    double throttled_periods, throttled;
};

/* Reads ROOT/proc and ROOT/sys. root is "" except in tests. */
struct quota quota_read(const char *root);

#endif
