/* A pin policy only decides an order of CPUs. Threads are assigned to CPUs in that order, in the
 * same way for every policy. */
#include "harness/machine/placement.h"

#include "results/base/error.h"
#include "results/base/suggest.h"

#include <limits.h>
#include <string.h>

enum policy { POLICY_NONE, POLICY_COMPACT, POLICY_CORES, POLICY_SPREAD, POLICY_SLOW };
static const char *const policy_names[] = {"none", "compact", "cores", "spread", "slow", NULL};

/* Counts the CPUs already taken in each package and in each NUMA node. `node` is indexed by the
 * node's number plus 1. */
struct load {
    int *package;
    int *node;
};

/* Returns whether `a` is a strictly better next CPU than `b`. On a tie the caller keeps the earlier
 * CPU, which is nearer to those already taken. */
static bool comes_before(enum policy policy, const struct load *load, const struct cpu *a,
                         const struct cpu *b)
{
    if (policy != POLICY_COMPACT && a->sibling != b->sibling)
        return a->sibling < b->sibling;
    if (policy == POLICY_SPREAD) {
        if (load->package[a->package] != load->package[b->package])
            return load->package[a->package] < load->package[b->package];
        if (load->node[a->node + 1] != load->node[b->node + 1])
            return load->node[a->node + 1] < load->node[b->node + 1];
    }
    return policy == POLICY_SLOW ? a->kind < b->kind : a->kind > b->kind;
}

/* Orders the CPUs for a policy. hwloc_distrib cannot do this: it ignores core kinds, and silently
 * repeats CPUs. */
static void order_by_policy(const struct topology *topology, enum policy policy, int threads,
                            GArray *order)
{
    const struct cpu *cpus = topology->cpus;
    int count = topology_cpu_count(topology);
    g_autofree bool *taken = g_new0(bool, count);
    struct load load = {g_new0(int, count), g_new0(int, count + 1)};
    for (int placed = 0; placed < MIN(threads, count); placed++) {
        int best = -1;
        for (int i = 0; i < count; i++)
            if (!taken[i] && (best < 0 || comes_before(policy, &load, &cpus[i], &cpus[best])))
                best = i;
        taken[best] = true;
        load.package[cpus[best].package]++;
        load.node[cpus[best].node + 1]++;
        g_array_append_val(order, cpus[best].os_index);
    }
    g_free(load.package);
    g_free(load.node);
}

static bool append_listed(const struct topology *topology, int cpu, GArray *order, GError **error)
{
    for (unsigned i = 0; i < order->len; i++)
        if (g_array_index(order, int, i) == cpu)
            return input_error(error,
                               "CPU %d is listed twice; list it once, and threads will share it "
                               "when the list runs out",
                               cpu);
    for (int i = 0; i < topology_cpu_count(topology); i++) {
        if (topology->cpus[i].os_index == cpu) {
            g_array_append_val(order, cpu);
            return true;
        }
    }
    return input_error(error,
                       "CPU %d is not allowed: it is absent, offline, or excluded by taskset or a "
                       "cpuset; choose from %s",
                       cpu, topology->allowed_text);
}

static bool parse_index(char *text, int *index)
{
    guint64 value = 0;
    bool valid = g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, INT_MAX - 1, &value, NULL);
    *index = (int)value;
    return valid;
}

static bool order_by_list(const struct topology *topology, const char *list, GArray *order,
                          GError **error)
{
    g_auto(GStrv) items = g_strsplit(list, ",", -1);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) ends = g_strsplit(*item, "-", 2);
        int first, last;
        if (!ends[0] || !parse_index(ends[0], &first) ||
            !parse_index(ends[1] ? ends[1] : ends[0], &last))
            return input_error(error, "'%.40s' is not a CPU or a range; write a list like 0,2-3",
                               *item);
        if (first > last)
            return input_error(error, "the range %d-%d runs backwards; write %d-%d", first, last,
                               last, first);
        for (int cpu = first; cpu <= last; cpu++)
            if (!append_listed(topology, cpu, order, error))
                return false;
    }
    return true;
}

/* Fills `order`, which stays empty under the policy "none". Returns the name of the policy
 * applied. */
static char *order_cpus(const struct topology *topology, const char *policy, int threads,
                        GArray *order, GError **error)
{
    g_autofree char *text = g_strstrip(g_strdup(policy));
    if (*text && strchr("0123456789-,", *text)) {
        if (order_by_list(topology, text, order, error))
            return g_steal_pointer(&text);
        g_prefix_error(error, "in the pin list '%.80s': ", text);
        return NULL;
    }
    g_autoptr(GError) cause = NULL;
    int chosen = suggest_choice("pin policy", text, policy_names, &cause);
    if (chosen < 0) {
        g_set_error(error, INPUT_ERROR, 0, "%s, or a CPU list like 0,2-3", cause->message);
        return NULL;
    }
    if (chosen != POLICY_NONE)
        order_by_policy(topology, (enum policy)chosen, threads, order);
    return g_strdup(policy_names[chosen]);
}

static void deal_threads(struct placement *placement, const GArray *order,
                         struct thread_needs needs)
{
    int count = (int)order->len;
    int spare = count - needs.producers;
    placement->producers_alone = needs.workers <= spare || (spare > 0 && !needs.always_busy);
    for (int i = 0; i < needs.producers; i++)
        g_array_append_val(placement->producers, g_array_index(order, int, i % count));
    for (int i = 0; i < needs.workers; i++) {
        int at = placement->producers_alone ? needs.producers + i % spare
                                            : (needs.producers + i) % count;
        int cpu = needs.producers_compute && at < needs.producers && spare > 0
                      ? -1
                      : g_array_index(order, int, at);
        g_array_append_val(placement->workers, cpu);
    }
}

/* Pin by default, because the scheduler's own placement varies from one process to the next. Do not
 * pin if there are more threads than CPUs and the threads often wait. A pinned thread that wakes
 * cannot move to an idle CPU, which would distort the result. */
const char *placement_default(const struct topology *topology, struct thread_needs needs)
{
    bool fits = needs.producers + needs.workers <= topology_cpu_count(topology);
    return policy_names[fits || needs.always_busy ? POLICY_CORES : POLICY_NONE];
}

GPtrArray *placement_contrasts(const struct topology *topology)
{
    bool has_siblings = false, has_kinds = false;
    for (int i = 0; i < topology->cpu_count; i++) {
        has_siblings |= topology->cpus[i].sibling > 0;
        has_kinds |= topology->cpus[i].kind != topology->cpus[0].kind;
    }
    const bool differs[] = {[POLICY_COMPACT] = has_siblings,
                            [POLICY_SPREAD] = topology->packages > 1 || topology->numa_nodes > 1,
                            [POLICY_SLOW] = has_kinds};
    GPtrArray *names = g_ptr_array_new();
    g_ptr_array_add(names, (char *)policy_names[POLICY_CORES]);
    for (size_t policy = 0; policy < G_N_ELEMENTS(differs); policy++)
        if (differs[policy])
            g_ptr_array_add(names, (char *)policy_names[policy]);
    return names;
}

struct placement *placement_new(const struct topology *topology, const char *policy,
                                struct thread_needs needs, GError **error)
{
    int producers = needs.producers, workers = needs.workers;
    if (producers < 0 || producers > MAX_PRODUCERS || workers < 0 || workers > MAX_WORKERS) {
        g_set_error(error, INPUT_ERROR, 0,
                    "cannot place %d producers and %d workers; the limits are %d and %d", producers,
                    workers, MAX_PRODUCERS, MAX_WORKERS);
        return NULL;
    }
    int threads = producers + workers;
    if (!policy)
        policy = placement_default(topology, needs);
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(int));
    char *applied = order_cpus(topology, policy, threads, order, error);
    if (!applied)
        return NULL;

    struct placement *placement = g_new0(struct placement, 1);
    placement->policy = applied;
    placement->producers = g_array_new(FALSE, FALSE, sizeof(int));
    placement->workers = g_array_new(FALSE, FALSE, sizeof(int));
    if (order->len > 0)
        deal_threads(placement, order, needs);
    return placement;
}

void placement_free(struct placement *placement)
{
    if (!placement)
        return;
    g_free(placement->policy);
    g_array_unref(placement->producers);
    g_array_unref(placement->workers);
    g_free(placement);
}
