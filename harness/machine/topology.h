/* The CPUs that this process may use, or those of another machine, as hwloc sees them. */
#ifndef HARNESS_MACHINE_TOPOLOGY_H
#define HARNESS_MACHINE_TOPOLOGY_H

#include "results/model/facts.h"

#include <glib.h>
#include <stdbool.h>

#define MAX_TOPOLOGY_MIB 16

struct topology;

/* One allowed CPU. Cores, packages and nodes are numbered from 0, counting only those that have
 * an allowed CPU. */
struct cpu {
    int os_index;
    int core;
    int sibling; /* How many allowed CPUs of the same core come before it. */
    int package;
    int node; /* Its nearest NUMA node, or -1 if it has none that the process may use. */
    int kind; /* Higher is faster. The same everywhere if hwloc cannot rank the cores. */
};

/* This machine, narrowed by taskset and cpusets, if xml_path is NULL. */
struct topology *topology_load(const char *xml_path, GError **error);
void topology_free(struct topology *topology);

int topology_cpu_count(const struct topology *topology);
int topology_core_count(const struct topology *topology);

/* All topology_cpu_count() of them, neighbours next to each other. */
const struct cpu *topology_cpus(const struct topology *topology);

/* The size of the first CPU's data cache at a level, from 1; 0 if hwloc knows of none. */
uint64_t topology_cache_bytes(const struct topology *topology, int level);

/* False for an XML file, or a machine faked through HWLOC_* variables: its CPUs may not exist. */
bool topology_is_this_system(const struct topology *topology);

/* The allowed CPUs, such as "0-3,8". The topology owns the text. */
const char *topology_allowed_text(const struct topology *topology);

struct machine_summary {
    char *cpu_model, *architecture, *kernel; /* Safe for a terminal. */
    int packages, numa_nodes, cores, cpus;
};

/* The topology owns it. */
const struct machine_summary *topology_summary(const struct topology *topology);

/* For a result file's "machine". Free it with facts_clear. */
struct facts topology_describe(const struct topology *topology);

#endif
