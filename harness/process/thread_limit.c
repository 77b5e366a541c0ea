#include "harness/process/thread_limit.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>

/* Returns the number after the first `marker` in the file, or 0 if there is none. */
static int64_t read_number(const char *path, const char *marker)
{
    g_autofree char *text = NULL;
    const char *found = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, marker) : NULL;
    return found ? g_ascii_strtoll(found + strlen(marker), NULL, 10) : 0;
}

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

/* Returns the lowest pids.max of this process's cgroups and their ancestors, or 0 if none is
 * set. */
static int64_t cgroup_limit(void)
{
    g_autofree char *text = NULL;
    g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL);
    g_auto(GStrv) lines =
        g_regex_split_simple("^\\d+:(pids|):(.*)$", text ? text : "", G_REGEX_MULTILINE, 0);
    int64_t lowest = 0;
    for (guint i = 1; i + 1 < g_strv_length(lines); i += 3) {
        for (char *end = strchr(lines[i + 1], 0); end; end = strrchr(lines[i + 1], '/')) {
            *end = 0;
            g_autofree char *path =
                g_build_filename("/sys/fs/cgroup", lines[i], lines[i + 1], "pids.max", NULL);
            int64_t limit = read_number(path, "");
            lowest = limit && (!lowest || limit < lowest) ? limit : lowest;
        }
    }
    return lowest;
}

/* The kernel does not say which limit refused a thread, so this names each one that could have been
 * reached. */
static char *limits_in_reach(int workers)
{
    /* The child had at most this many threads besides its workers. The child has ended, so
     * /proc/loadavg no longer counts its threads. */
    enum { HARNESS_THREADS = 1100 };
    int64_t most = read_number("/proc/loadavg", "/") + workers + HARNESS_THREADS;
    const struct {
        const char *name;
        int64_t threads;
    } limits[] = {
        {"ulimit -u", soft_limit(RLIMIT_NPROC)},
        {"the cgroup's pids.max", cgroup_limit()},
        {"kernel.threads-max", read_number("/proc/sys/kernel/threads-max", "")},
    };
    g_autofree char *memory = thread_limit_on_memory();
    GString *names = g_string_new(memory);
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        if (limits[i].threads > 0 && limits[i].threads <= most)
            g_string_append_printf(names, "%s%s %" G_GINT64_FORMAT, names->len ? " or " : "",
                                   limits[i].name, limits[i].threads);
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
