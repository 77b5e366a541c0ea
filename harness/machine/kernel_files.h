/* Reads the small files of /proc and /sys. */
#ifndef HARNESS_MACHINE_KERNEL_FILES_H
#define HARNESS_MACHINE_KERNEL_FILES_H

#include <glib.h>

/* Returns "" if the file cannot be read. Free the text with g_free. */
char *kernel_text(const char *folder, const char *name);
/* Returns the number that follows the first `label` in the file, or NAN if there is none. */
double kernel_number(const char *folder, const char *name, const char *label);
/* Returns the folders of this process's cgroup for a controller such as "cpu", and of that cgroup's
 * ancestors. The ancestors also cover a container, whose own cgroup is mounted as the root. `root`
 * is "" except in tests. */
GStrv kernel_cgroups(const char *root, const char *controller);

/* The cgroup limit on this process's CPU time, such as `docker --cpus` sets. Every field is NAN if
 * there is no limit. */
struct quota {
    double cpus; /* The tightest quota of this cgroup and its ancestors. */
    /* The number of periods, and the seconds, for which the cgroup has been throttled so far. */
    double throttled_periods, throttled;
};

/* Reads ROOT/proc and ROOT/sys. root is "" except in tests. */
struct quota quota_read(const char *root);

#endif
