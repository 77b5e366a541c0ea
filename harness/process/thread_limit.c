#include "harness/process/thread_limit.h"

#include "harness/machine/kernel_files.h"

#include <math.h>
#include <stdint.h>
#include <sys/resource.h>

static int64_t soft_limit(int resource)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    return limit.rlim_cur == RLIM_INFINITY ? 0 : (int64_t)limit.rlim_cur;
}

char *thread_limit_on_memory(void)
{
    int64_t space = soft_limit(RLIMIT_AS), data = soft_limit(RLIMIT_DATA);
    return space || data ? g_strdup_printf("ulimit -%c %" G_GINT64_FORMAT, space ? 'v' : 'd',
                                           (space ? space : data) / 1024)
                         : NULL;
}

/* Returns the lowest pids.max of this process's cgroups, or NAN if none is set. */
static double cgroup_limit(void)
{
    double lowest = NAN;
    g_auto(GStrv) folders = kernel_cgroups("", "pids");
    for (char **folder = folders; *folder; folder++)
        lowest = fmin(lowest, kernel_number(*folder, "pids.max", ""));
    return lowest;
}

/* The kernel does not say which limit refused a thread, so this names each one that could have been
 * reached. */
static char *limits_in_reach(int workers)
{
    /* Estimate the machine's threads at the time of the refusal. /proc/loadavg no longer counts the
     * child's, so add its workers and the most other threads that a trial can have. */
    enum { HARNESS_THREADS = 1100 };
    double most = fmax(kernel_number("/proc", "loadavg", "/"), 0) + workers + HARNESS_THREADS;
    const struct {
        const char *name;
        double threads;
    } limits[] = {
        {"ulimit -u", (double)soft_limit(RLIMIT_NPROC)},
        {"the cgroup's pids.max", cgroup_limit()},
        {"kernel.threads-max", kernel_number("/proc/sys/kernel", "threads-max", "")},
    };
    g_autofree char *memory = thread_limit_on_memory();
    GString *names = g_string_new(memory);
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        if (limits[i].threads > 0 && limits[i].threads <= most)
            g_string_append_printf(names, "%s%s %.0f", names->len ? " or " : "", limits[i].name,
                                   limits[i].threads);
    if (names->len == 0)
        g_string_append(names, "free memory or vm.max_map_count");
    return g_string_free(names, FALSE);
}

char *thread_limit_explain(struct thread_refusal first, int refusals)
{
    const char *threads = refusals == 1                          ? "thread"
                          : refusals < THREAD_LIMIT_MOST_COUNTED ? "threads"
                                                                 : "or more threads";
    if (first.own_limit)
        return g_strdup_printf("poolbench refused %d %s, past its limit of %d at once; lower the "
                               "backlog, the rate or the tasks' length",
                               refusals, threads, first.own_limit);
    g_autofree char *limits = limits_in_reach(first.workers);
    return g_strdup_printf(
        "the machine refused %d %s, the first when the pool had %d. The limit is "
        "%s; raise it, or ask for fewer threads",
        refusals, threads, first.workers, limits);
}
