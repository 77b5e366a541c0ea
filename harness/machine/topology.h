/* Describes the CPUs that this process may use, or those of another machine, as hwloc sees them. */
#ifndef HARNESS_MACHINE_TOPOLOGY_H
#define HARNESS_MACHINE_TOPOLOGY_H

#include "results/model/facts.h"

#include <glib.h>
#include <stdbool.h>

#define MAX_TOPOLOGY_MIB 16
/* Real machines have up to three kinds of core. Any kind past this limit counts as the fastest. */
enum { MAX_CPU_KINDS = 8 };

/* One allowed CPU. Cores, packages and nodes are numbered from 0, counting only those that have
 * an allowed CPU. */
struct cpu {
    int os_index;
    int core;
    int sibling; /* This CPU's position among the allowed CPUs of its core, from 0. */
    int package;
    int node; /* The nearest NUMA node, or -1 if the CPU has none that the process may use. */
    /* A higher kind is faster. All CPUs have the same kind if hwloc cannot rank the cores. */
    int kind;
};

struct topology {
    struct hwloc_topology *hwloc;
    /* This is false for an XML file or a machine faked by HWLOC_* variables, whose CPUs may not
     * exist. */
    bool this_system;
    char *cpu_model, *architecture, *kernel; /* These strings are safe to print on a terminal. */
    int packages, numa_nodes, cores, cpu_count;
    double quota;       /* The cgroup quota in CPUs, or NAN unless it is below cpu_count. */
    struct cpu *cpus;   /* CPUs that share a core or a package are adjacent. */
    char *allowed_text; /* The allowed CPUs as text, such as "0-3,8". */
};

/* Loads the XML file. If xml_path is NULL, loads this machine, as narrowed by taskset and
 * cpusets. */
struct topology *topology_load(const char *xml_path, GError **error);
void topology_free(struct topology *topology);

int topology_cpu_count(const struct topology *topology);
/* These functions return how many CPUs, or physical cores, can be kept busy. A cgroup quota is
 * rounded down, since threads that exceeded it would be stopped for most of each period. */
int topology_usable_cpus(const struct topology *topology);
int topology_usable_cores(const struct topology *topology);
/* Returns the highest `kind` of any CPU, plus one. */
int topology_kinds(const struct topology *topology);
/* Says how a quota limits the CPUs, or returns NULL if none does. Free the text with g_free. */
char *topology_quota_note(const struct topology *topology);

/* Returns the size of the first CPU's data cache at `level` (1 for L1), or 0 if hwloc knows
 * none. */
uint64_t topology_cache_bytes(const struct topology *topology, int level);

/* Returns the facts for a result file's "machine" object. Free them with facts_clear. */
struct facts topology_describe(const struct topology *topology);

#endif
