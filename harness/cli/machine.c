/* The `machine` command shows the CPUs that a run may use, and where its threads would be
 * pinned. */
#include "harness/cli/command.h"
#include "harness/machine/placement.h"
#include "results/base/error.h"
#include "results/file/values.h"

#include <stdio.h>

static const char details[] =
    "Pin policies:\n"
    "  none      every thread may use every allowed CPU\n"
    "  compact   fill a core's SMT siblings before the next core\n"
    "  cores     one thread per core, neighbours first, fast cores before slow\n"
    "  spread    one thread per core, across packages and NUMA nodes\n"
    "  slow      as cores, but slow cores before fast\n"
    "  0,2-3     these CPUs, by OS index, in this order\n\n"
    "Producers are placed first. Workers share a producer's CPU only if there is no other.\n"
    "The default is cores if every thread gets a core of its own, else none.\n";

/* The options as the user typed them. An option that was not given is NULL. */
struct request {
    char *xml_path;
    char *pin;
    char *producers;
    char *workers;
    char *format;
};

static bool same_group(const struct cpu *a, const struct cpu *b)
{
    return a->package == b->package && a->node == b->node && a->kind == b->kind;
}

/* Prints a line for each group of cores with the same package, node and kind. SMT siblings are
 * joined by '+'. */
static void print_cores(const struct topology *topology)
{
    const struct cpu *cpus = topology->cpus;
    int count = topology_cpu_count(topology);
    bool hybrid = false;
    for (int i = 0; i < count; i++)
        hybrid |= cpus[i].kind != cpus[0].kind;
    printf("\nCPUs by core%s:", hybrid ? " (a higher kind is faster)" : "");
    for (int i = 0; i < count; i++) {
        if (i == 0 || !same_group(&cpus[i - 1], &cpus[i])) {
            printf("\n  package %d", cpus[i].package);
            if (cpus[i].node >= 0)
                printf(", node %d", cpus[i].node);
            if (hybrid)
                printf(", kind %d", cpus[i].kind);
            putchar(':');
        }
        printf("%c%d", cpus[i].sibling > 0 ? '+' : ' ', cpus[i].os_index);
    }
    putchar('\n');
}

static void print_threads(const char *role, int count, const GArray *cpus)
{
    printf("  %d %s%s on %s", count, role, count == 1 ? "" : "s",
           cpus->len > 0 ? "CPU" : "any allowed CPU");
    for (unsigned i = 0; i < cpus->len; i++)
        printf(" %d", g_array_index(cpus, int, i));
    putchar('\n');
}

static void print_text(const struct topology *topology, const struct placement *placement,
                       int producers, int workers)
{
    printf("Model:    %s%s\n", topology->cpu_model,
           topology->this_system ? "" : " (not this machine)");
    printf("Kernel:   %s on %s\n", topology->kernel, topology->architecture);
    printf("Counts:   packages %d, NUMA nodes %d, cores %d, CPUs %d\n", topology->packages,
           topology->numa_nodes, topology->cores, topology->cpu_count);
    printf("Allowed:  %s\n", topology->allowed_text);
    g_autofree char *quota = topology_quota_note(topology);
    if (quota)
        printf("Quota:    %s\n", quota);
    print_cores(topology);
    printf("\nPlacement under --pin %s:\n", placement->policy);
    print_threads("producer", producers, placement->producers);
    print_threads("worker", workers, placement->workers);
    if (placement->producers->len > 0 && !placement->producers_alone)
        puts("  No CPU is left for the workers, so they share with the producers.");
}

static json_object *describe_threads(const GArray *cpus)
{
    json_object *list = json_object_new_array();
    for (unsigned i = 0; i < cpus->len; i++)
        json_object_array_add(list, json_object_new_int(g_array_index(cpus, int, i)));
    return list;
}

static void print_json(const struct topology *topology, const struct placement *placement)
{
    struct facts facts = topology_describe(topology);
    json_object *machine = facts_to_json(&facts);
    facts_clear(&facts);
    json_object_object_add(machine, "policy", json_object_new_string(placement->policy));
    json_object_object_add(machine, "producers", describe_threads(placement->producers));
    json_object_object_add(machine, "workers", describe_threads(placement->workers));
    puts(json_object_to_json_string_ext(machine,
                                        JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(machine);
}

/* Leaves *count alone if the option was not given. */
static bool parse_count(const char *option, const char *text, int limit, int *count, GError **error)
{
    guint64 value = (guint64)*count;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, (guint64)limit, &value, NULL))
        return input_error(error, "%s is '%.40s'; give a whole number from 1 to %d", option, text,
                           limit);
    *count = (int)value;
    return true;
}

static bool show_topology(const struct topology *topology, const struct request *request,
                          GError **error)
{
    bool as_json;
    int producers = 1;
    if (!command_read_format(request->format, &as_json, error) ||
        !parse_count("--producers", request->producers, MAX_PRODUCERS, &producers, error))
        return false;
    int workers = CLAMP(topology_usable_cpus(topology) - producers, 1, MAX_WORKERS);
    if (!parse_count("--workers", request->workers, MAX_WORKERS, &workers, error))
        return false;
    struct placement *placement =
        placement_new(topology, request->pin,
                      (struct thread_needs){.producers = producers, .workers = workers}, error);
    if (!placement)
        return false;
    if (as_json)
        print_json(topology, placement);
    else
        print_text(topology, placement, producers, workers);
    placement_free(placement);
    return true;
}

static bool parse_request(struct request *request, int argc, char **argv, GError **error)
{
    const GOptionEntry options[] = {
        {"topology", 0, 0, G_OPTION_ARG_FILENAME, &request->xml_path,
         "Another machine, as 'lstopo --of xml' writes it", "FILE.xml"},
        {"pin", 0, 0, G_OPTION_ARG_STRING, &request->pin, "The pin policy", "POLICY"},
        {"producers", 0, 0, G_OPTION_ARG_STRING, &request->producers,
         "Submitting threads (default: 1)", "N"},
        {"workers", 0, 0, G_OPTION_ARG_STRING, &request->workers,
         "Pool threads (default: the CPUs less the producers, at least 1)", "N"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &request->format, "text (the default) or json",
         "FORMAT"},
        {0},
    };
    if (!command_parse(&command_machine, options, details, &argc, &argv, error))
        return false;
    if (argc > 1)
        return input_error(error, "unexpected argument '%.80s'; give a file with --topology",
                           argv[1]);
    return true;
}

static enum exit_status machine_main(int argc, char **argv, GError **error)
{
    struct request request = {0};
    struct topology *topology =
        parse_request(&request, argc, argv, error) ? topology_load(request.xml_path, error) : NULL;
    bool shown = topology && show_topology(topology, &request, error);
    topology_free(topology);
    g_free(request.xml_path);
    g_free(request.pin);
    g_free(request.producers);
    g_free(request.workers);
    g_free(request.format);
    return shown ? EXIT_DONE : EXIT_USAGE;
}

const struct command command_machine = {
    .name = "machine",
    .arguments = "",
    .summary = "Show the CPUs, and where a pin policy puts each thread",
    .main = machine_main,
};
