/* The CPUs that this process may use, or those of another machine, as hwloc sees them. */
#ifndef HARNESS_TOPOLOGY_H
#define HARNESS_TOPOLOGY_H

#include <glib.h>
#include <json.h>

struct topology;

/* This machine, narrowed by taskset and cpusets, if xml_path is NULL. */
struct topology *topology_load(const char *xml_path, GError **error);
void topology_free(struct topology *topology);

int topology_cpu_count(const struct topology *topology);
int topology_core_count(const struct topology *topology);

/* The result file's "machine" object. The caller owns it. */
json_object *topology_describe(const struct topology *topology);

#endif
