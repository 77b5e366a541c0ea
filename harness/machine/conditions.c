#include "harness/machine/conditions.h"

#include "workloads/runtime/timing.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static void read_frequency(const char *root, const struct topology *topology,
                           struct conditions *found)
{
    g_autofree char *cpus = g_strconcat(root, "/sys/devices/system/cpu", NULL);
    for (int i = 0; i < topology_cpu_count(topology); i++) {
        g_autofree char *name =
            g_strdup_printf("cpu%d/cpufreq/scaling_governor", topology->cpus[i].os_index);
        g_autofree char *governor = kernel_text(cpus, name);
        if (*governor && (!*found->governor || strcmp(governor, "performance") != 0))
            g_strlcpy(found->governor, governor, sizeof found->governor);
    }
    double no_turbo = kernel_number(cpus, "intel_pstate/no_turbo", "");
    double boost = isnan(no_turbo) ? kernel_number(cpus, "cpufreq/boost", "") : 1 - no_turbo;
    found->turbo = isnan(boost) ? -1 : boost != 0;
}

static void read_cpu_times(const char *root, const struct topology *topology,
                           struct conditions *found)
{
    enum { USER, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, STEAL, COLUMNS };
    g_autofree char *text = kernel_text(root, "proc/stat");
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

static double cpu_seconds(int whose)
{
    struct rusage usage;
    getrusage(whose, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

struct conditions conditions_read(const char *root, const struct topology *topology)
{
    struct conditions found = {.quota = quota_read(root)};
    read_frequency(root, topology, &found);
    read_cpu_times(root, topology, &found);
    found.now = (double)timing_now() / 1e9;
    found.own = cpu_seconds(RUSAGE_SELF) + cpu_seconds(RUSAGE_CHILDREN);
    return found;
}
