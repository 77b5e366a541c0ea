#include "harness/machine/topology.h"

#include "harness/machine/kernel_files.h"
#include "results/base/error.h"
#include "results/base/read_file.h"

#include <errno.h>
#include <hwloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XML_CURE "write one with 'lstopo --of xml FILE.xml' on that machine"

static char *xml_read(const char *path, GError **error)
{
    g_autoptr(GString) file = g_string_new(NULL);
    int failure = read_file_up_to(path, (size_t)MAX_TOPOLOGY_MIB << 20, file);
    if (failure) {
        g_set_error(error, INPUT_ERROR, 0, "cannot read the topology '%s': %s; " XML_CURE, path,
                    failure != EFBIG
                        ? g_strerror(failure)
                        : "it is over the limit of " G_STRINGIFY(MAX_TOPOLOGY_MIB) " MiB");
        return NULL;
    }
    /* Clean the text, because hwloc's built-in parser rejects a BOM, carriage returns and leading
     * blank lines. */
    const char *start = file->str + (g_str_has_prefix(file->str, "\xef\xbb\xbf") ? 3 : 0);
    GString *clean = g_string_new(NULL);
    for (const char *c = start; *c; c++)
        if (c[0] != '\r' || c[1] != '\n')
            g_string_append_c(clean, *c == '\r' ? '\n' : *c);
    return g_strchug(g_string_free(clean, FALSE));
}

static const char *xml_attribute(const char **names, const char **values, const char *name)
{
    for (size_t i = 0; names[i]; i++)
        if (g_str_equal(names[i], name))
            return values[i];
    return NULL;
}

/* Records the XML format's version, and refuses an object that lacks a required attribute. Without
 * such an attribute, hwloc would crash or a CPU would have no number. */
static void xml_check_element(GMarkupParseContext *context, const char *element, const char **names,
                              const char **values, void *data, GError **error)
{
    long *version = data;
    if (g_str_equal(element, "topology") && xml_attribute(names, values, "version"))
        *version = strtol(xml_attribute(names, values, "version"), NULL, 10);
    if (*version != 2 || !g_str_equal(element, "object"))
        return;
    const char *const needs[][2] = {{"cpuset", "complete_cpuset"}, {"nodeset", "complete_nodeset"}};
    const char *absent = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
        if (xml_attribute(names, values, needs[i][0]) && !xml_attribute(names, values, needs[i][1]))
            absent = needs[i][1];
    if (g_strcmp0(xml_attribute(names, values, "type"), "PU") == 0 &&
        !xml_attribute(names, values, "os_index"))
        absent = "os_index";
    int line = 0;
    g_markup_parse_context_get_position(context, &line, NULL);
    if (absent)
        g_set_error(error, INPUT_ERROR, 0, "the object near line %d has no %s", line, absent);
}

static bool load_xml(hwloc_topology_t hwloc, const char *path, GError **error)
{
    g_autofree char *text = xml_read(path, error);
    if (!text)
        return false;

    /* Parse the XML ourselves first, to find the faulty line or the format's version. hwloc says
     * only that a load failed. */
    long version = 0;
    const GMarkupParser parser = {.start_element = xml_check_element};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &version, NULL);
    g_autoptr(GError) cause = NULL;
    if (!g_markup_parse_context_parse(context, text, -1, &cause) ||
        !g_markup_parse_context_end_parse(context, &cause))
        return input_error(error, "'%s' is damaged, or is not XML in UTF-8 (%.200s); " XML_CURE,
                           path, cause->message);

    if (hwloc_topology_set_xmlbuffer(hwloc, text, (int)strlen(text) + 1) == 0 &&
        hwloc_topology_load(hwloc) == 0 && hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_PU) > 0)
        return true;
    if (version > HWLOC_VERSION_MAJOR)
        return input_error(error,
                           "'%s' is in XML format %ld, which hwloc " HWLOC_VERSION " cannot read; "
                           "write it with 'lstopo --of xml --export-xml-flags v2 FILE.xml'",
                           path, version);
    return input_error(error, "'%s' is not a topology that hwloc can load; " XML_CURE, path);
}

/* Checks HWLOC_SYNTHETIC and HWLOC_XMLFILE here, because hwloc silently falls back to the real
 * machine if either is bad. */
static bool load_from_environment(hwloc_topology_t hwloc, GError **error)
{
    const char *synthetic = g_getenv("HWLOC_SYNTHETIC");
    const char *xml_path = g_getenv("HWLOC_XMLFILE");
    if (synthetic && *synthetic) {
        if (hwloc_topology_set_synthetic(hwloc, synthetic) != 0)
            return input_error(error,
                               "HWLOC_SYNTHETIC='%.80s' describes no machine; unset it, or write "
                               "it like 'pack:2 core:4 pu:2'",
                               synthetic);
    } else if (xml_path && *xml_path) {
        if (load_xml(hwloc, xml_path, error))
            return true;
        g_prefix_error(error, "HWLOC_XMLFILE is set: ");
        return false;
    }
    if (hwloc_topology_load(hwloc) != 0)
        return input_error(error, "hwloc cannot read this machine: %s; check that /sys is mounted",
                           g_strerror(errno));
    return true;
}

/* Removes the CPUs outside this process's affinity mask. hwloc hides the CPUs that a cpuset
 * forbids, but not those that taskset excludes. */
static bool restrict_to_affinity(hwloc_topology_t hwloc, GError **error)
{
    hwloc_bitmap_t mask = hwloc_bitmap_alloc();
    bool done = hwloc_get_cpubind(hwloc, mask, HWLOC_CPUBIND_PROCESS) == 0 &&
                hwloc_topology_restrict(hwloc, mask, 0) == 0;
    hwloc_bitmap_free(mask);
    if (!done)
        return input_error(error, "hwloc sees none of the CPUs that this process may use; unset "
                                  "any HWLOC_* variables");
    return true;
}

/* A NUMA node with no CPUs of its own (CXL memory, say) claims all the CPUs of its parent
 * object, so CPU sets cannot identify the nearest node. Take the first node found on the way up
 * the tree. */
static hwloc_obj_t nearest_node(hwloc_obj_t object)
{
    while (object && !object->memory_first_child)
        object = object->parent;
    while (object && object->type != HWLOC_OBJ_NUMANODE)
        object = object->memory_first_child;
    return object;
}

static int kind_of(hwloc_topology_t hwloc, hwloc_obj_t pu)
{
    int index = hwloc_cpukinds_get_by_cpuset(hwloc, pu->cpuset, 0);
    int rank = 0;
    if (index >= 0)
        hwloc_cpukinds_get_info(hwloc, (unsigned)index, NULL, &rank, NULL, NULL, 0);
    return CLAMP(rank, 0, MAX_CPU_KINDS - 1);
}

/* Numbers objects in the order in which they are first seen. */
static int number_of(GPtrArray *seen, hwloc_obj_t object)
{
    unsigned index = seen->len;
    if (!g_ptr_array_find(seen, object, &index))
        g_ptr_array_add(seen, object);
    return (int)index;
}

static void list_cpus(struct topology *topology)
{
    hwloc_topology_t hwloc = topology->hwloc;
    g_autoptr(GPtrArray) cores = g_ptr_array_new();
    g_autoptr(GPtrArray) packages = g_ptr_array_new();
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    topology->cpu_count = hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_PU);
    topology->cpus = g_new0(struct cpu, topology->cpu_count);
    for (int i = 0; i < topology->cpu_count; i++) {
        hwloc_obj_t pu = hwloc_get_obj_by_type(hwloc, HWLOC_OBJ_PU, (unsigned)i);
        hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(hwloc, HWLOC_OBJ_CORE, pu);
        hwloc_obj_t package = hwloc_get_ancestor_obj_by_type(hwloc, HWLOC_OBJ_PACKAGE, pu);
        hwloc_obj_t node = nearest_node(pu);
        struct cpu *cpu = &topology->cpus[i];
        cpu->os_index = (int)pu->os_index;
        cpu->core = number_of(cores, core ? core : pu); /* Some VMs report no cores. */
        cpu->sibling = i > 0 && cpu[-1].core == cpu->core ? cpu[-1].sibling + 1 : 0;
        cpu->package = number_of(packages, package);
        cpu->node = node ? number_of(nodes, node) : -1;
        cpu->kind = kind_of(hwloc, pu);
    }
    topology->cores = (int)cores->len;
    topology->packages = (int)packages->len;
    topology->numa_nodes = (int)nodes->len;
    hwloc_bitmap_list_asprintf(&topology->allowed_text, hwloc_topology_get_topology_cpuset(hwloc));
}

/* Looks up a named value on the first CPU or its ancestors, such as its package or the machine. The
 * result is safe for a terminal. */
static char *read_info(const struct topology *topology, const char *name)
{
    const char *value = NULL;
    hwloc_obj_t object = hwloc_get_obj_by_type(topology->hwloc, HWLOC_OBJ_PU, 0);
    for (; object && !value; object = object->parent)
        value = hwloc_obj_get_info_by_name(object, name);
    char *text = g_str_to_ascii(value ? value : "unknown", "C");
    for (char *c = text; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    return g_strstrip(text);
}

struct topology *topology_load(const char *xml_path, GError **error)
{
    hwloc_topology_t hwloc;
    if (hwloc_topology_init(&hwloc) != 0)
        g_error("out of memory");
    struct topology *topology = g_new0(struct topology, 1);
    topology->hwloc = hwloc;
    /* Without this flag, hwloc's discovery would move this thread across every CPU, even those that
     * taskset excludes. */
    hwloc_topology_set_flags(hwloc, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
    bool loaded = xml_path ? load_xml(hwloc, xml_path, error) : load_from_environment(hwloc, error);
    topology->this_system = loaded && !xml_path && hwloc_topology_is_thissystem(hwloc);
    if (!loaded || (topology->this_system && !restrict_to_affinity(hwloc, error))) {
        topology_free(topology);
        return NULL;
    }
    list_cpus(topology);
    double quota = topology->this_system ? quota_read("").cpus : NAN;
    topology->quota = quota < topology->cpu_count ? quota : NAN;
    topology->cpu_model = read_info(topology, "CPUModel");
    topology->architecture = read_info(topology, "Architecture");
    topology->kernel = read_info(topology, "OSRelease");
    return topology;
}

void topology_free(struct topology *topology)
{
    if (!topology)
        return;
    hwloc_topology_destroy(topology->hwloc);
    free(topology->allowed_text);
    g_free(topology->cpus);
    g_free(topology->cpu_model);
    g_free(topology->architecture);
    g_free(topology->kernel);
    g_free(topology);
}

int topology_cpu_count(const struct topology *topology)
{
    return topology->cpu_count;
}

int topology_usable_cpus(const struct topology *topology)
{
    return (int)fmax(1, fmin(topology->cpu_count, topology->quota));
}

int topology_usable_cores(const struct topology *topology)
{
    return MIN(topology->cores, topology_usable_cpus(topology));
}

int topology_kinds(const struct topology *topology)
{
    int highest = 0;
    for (int i = 0; i < topology->cpu_count; i++)
        highest = MAX(highest, topology->cpus[i].kind);
    return highest + 1;
}

char *topology_quota_note(const struct topology *topology)
{
    if (isnan(topology->quota))
        return NULL;
    return g_strdup_printf("A cgroup quota allows %g of the %d CPUs, so 'cpus' is %d, and the "
                           "default workers follow that.",
                           topology->quota, topology->cpu_count, topology_usable_cpus(topology));
}

uint64_t topology_cache_bytes(const struct topology *topology, int level)
{
    hwloc_obj_t above = hwloc_get_pu_obj_by_os_index(topology->hwloc, topology->cpus[0].os_index);
    for (; above; above = above->parent)
        if (hwloc_obj_type_is_dcache(above->type) && (int)above->attr->cache.depth == level)
            return above->attr->cache.size;
    return 0;
}

static void describe_kinds(const struct topology *topology, struct facts *machine)
{
    for (int kind = 0, kinds = topology_kinds(topology); kinds > 1 && kind < kinds; kind++) {
        g_autoptr(GString) list = g_string_new(NULL);
        for (const struct cpu *cpu = topology->cpus; cpu < topology->cpus + topology->cpu_count;
             cpu++)
            if (cpu->kind == kind)
                g_string_append_printf(list, "%s%d", list->len ? "," : "", cpu->os_index);
        g_autofree char *key = g_strdup_printf("kind_%d_cpus", kind);
        facts_put_text(machine, key, list->str);
    }
}

struct facts topology_describe(const struct topology *topology)
{
    g_autoptr(GString) allowed = g_string_new("[");
    hwloc_const_bitmap_t set = hwloc_topology_get_topology_cpuset(topology->hwloc);
    for (int cpu = hwloc_bitmap_first(set); cpu >= 0; cpu = hwloc_bitmap_next(set, cpu))
        g_string_append_printf(allowed, "%s%d", allowed->len > 1 ? "," : "", cpu);
    g_string_append_c(allowed, ']');

    struct facts machine = {0};
    facts_put_text(&machine, "cpu_model", topology->cpu_model);
    facts_put_text(&machine, "architecture", topology->architecture);
    facts_put_text(&machine, "kernel", topology->kernel);
    facts_put_count(&machine, "packages", topology->packages);
    facts_put_count(&machine, "numa_nodes", topology->numa_nodes);
    facts_put_count(&machine, "cores", topology->cores);
    facts_put_count(&machine, "cpus", topology->cpu_count);
    facts_put(&machine, (struct fact){"allowed_cpus", FACT_LIST, NAN, allowed->str});
    facts_put_number(&machine, "cpu_quota", topology->quota);
    describe_kinds(topology, &machine);
    facts_put_switch(&machine, "this_system", topology->this_system);
    return machine;
}
