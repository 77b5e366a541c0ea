#include "harness/machine/conditions.h"

#include "workloads/runtime/timing.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Returns "" if the file cannot be read. */
static char *read_text(const char *folder, const char *name)
{
    g_autofree char *path = g_strconcat(folder, "/", name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strchomp(text) : g_strdup("");
}

static double number_after(const char *text, const char *label)
{
    const char *at = strstr(text, label);
    char *end = NULL;
    double number = at ? g_ascii_strtod(at + strlen(label), &end) : NAN;
    return at && end != at + strlen(label) ? number : NAN;
}

static double read_number(const char *folder, const char *name, const char *label)
{
    g_autofree char *text = read_text(folder, name);
    return number_after(text, label);
}

static void read_frequency(const char *root, const struct topology *topology,
                           struct conditions *found)
{
    g_autofree char *cpus = g_strconcat(root, "/sys/devices/system/cpu", NULL);
    for (int i = 0; i < topology_cpu_count(topology); i++) {
        g_autofree char *name =
            g_strdup_printf("cpu%d/cpufreq/scaling_governor", topology->cpus[i].os_index);
        g_autofree char *governor = read_text(cpus, name);
        if (*governor && (!*found->governor || strcmp(governor, "performance") != 0))
            g_strlcpy(found->governor, governor, sizeof found->governor);
    }
    double no_turbo = read_number(cpus, "intel_pstate/no_turbo", "");
    double boost = isnan(no_turbo) ? read_number(cpus, "cpufreq/boost", "") : 1 - no_turbo;
    found->turbo = isnan(boost) ? -1 : boost != 0;
}

static void read_cpu_times(const char *root, const struct topology *topology,
                           struct conditions *found)
{
    enum { USER, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, STEAL, COLUMNS };
    g_autofree char *text = read_text(root, "proc/stat");
    double seconds[COLUMNS] = {0};
    for (int i = 0; i < topology_cpu_count(topology); i++) {
        g_autofree char *label = g_strdup_printf("\ncpu%d ", topology->cpus[i].os_index);
        char *at = strstr(text, label);
        at = at ? at + strlen(label) : NULL;
        for (int column = 0; column < COLUMNS; column++)
            seconds[column] += at ? g_ascii_strtod(at, &at) / (double)sysconf(_SC_CLK_TCK) : NAN;
    }
    found->busy = seconds[USER] + seconds[NICE] + seconds[SYSTEM];
    found->stolen = seconds[STEAL];
    found->not_busy =
        seconds[IDLE] + seconds[IOWAIT] + seconds[IRQ] + seconds[SOFTIRQ] + seconds[STEAL];
}

static void read_cgroup(const char *folder, struct conditions *found)
{
    g_autofree char *limit = read_text(folder, "cpu.max");
    double quota = *limit ? number_after(limit, "") / number_after(limit, " ")
                          : read_number(folder, "cpu.cfs_quota_us", "") /
                                read_number(folder, "cpu.cfs_period_us", "");
    if (!(quota > 0) || quota >= found->quota)
        return;
    g_autofree char *totals = read_text(folder, "cpu.stat");
    found->quota = quota;
    found->throttled_periods = number_after(totals, "nr_throttled ");
    found->throttled = *limit ? number_after(totals, "throttled_usec ") / 1e6
                              : number_after(totals, "throttled_time ") / 1e9;
}

/* Reads this process's cgroup and each ancestor. That also covers a container, whose own cgroup is
 * mounted as the root whatever path /proc gives for it. */
static void read_cgroups(const char *root, struct conditions *found)
{
    g_autofree char *text = read_text(root, "proc/self/cgroup");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) != 3)
            continue;
        g_auto(GStrv) controllers = g_strsplit(fields[1], ",", -1);
        bool version_1 = g_strv_contains((const char *const *)controllers, "cpu");
        char *path = fields[2];
        for (char *end = strchr(path, '\0'); end && (version_1 || !*fields[1]);
             end = strrchr(path, '/')) {
            *end = '\0';
            g_autofree char *folder =
                g_strconcat(root, "/sys/fs/cgroup", version_1 ? "/cpu" : "", path, NULL);
            read_cgroup(folder, found);
        }
    }
}

static double cpu_seconds(int whose)
{
    struct rusage usage;
    getrusage(whose, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

struct conditions conditions_read(const char *root, const struct topology *topology)
{
    struct conditions found = {.quota = NAN, .throttled_periods = NAN, .throttled = NAN};
    read_frequency(root, topology, &found);
    read_cgroups(root, &found);
    read_cpu_times(root, topology, &found);
    found.now = (double)timing_now() / 1e9;
    found.own = cpu_seconds(RUSAGE_SELF) + cpu_seconds(RUSAGE_CHILDREN);
    return found;
}
