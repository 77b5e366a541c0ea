/* Reads the small files of /proc and /sys. */
#ifndef HARNESS_MACHINE_KERNEL_FILES_H
#define HARNESS_MACHINE_KERNEL_FILES_H

/* Returns "" if the file cannot be read. Free the text with g_free. */
char *kernel_text(const char *folder, const char *name);
/* Both functions return the number that follows the label, or NAN if there is none. The first
 * searches a text, and the second a file. */
double kernel_number_after(const char *text, const char *label);
double kernel_number(const char *folder, const char *name, const char *label);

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
