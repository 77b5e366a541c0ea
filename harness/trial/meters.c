#include "harness/trial/meters.h"

#include "harness/machine/kernel_files.h"
#include "workloads/runtime/ledger.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static const struct {
    const char *name;
    uint64_t config;
} hardware[HARDWARE_COUNTERS] = {
    {METRIC_CYCLES, PERF_COUNT_HW_CPU_CYCLES},
    {METRIC_INSTRUCTIONS, PERF_COUNT_HW_INSTRUCTIONS},
    {METRIC_CACHE_MISSES, PERF_COUNT_HW_CACHE_MISSES},
    {METRIC_BRANCH_MISSES, PERF_COUNT_HW_BRANCH_MISSES},
};

static const char *const pool_event_names[POOL_EVENTS] = {
    [POOL_MAIN_LOCK] = METRIC_MAIN_LOCK_ACQUISITIONS,
    [POOL_MAIN_LOCK_CONTENDED] = METRIC_MAIN_LOCK_CONTENDED,
    [POOL_MAIN_LOCK_HELD_NS] = METRIC_MAIN_LOCK_HELD_NS,
    [POOL_MAIN_LOCK_WAITED_NS] = METRIC_MAIN_LOCK_WAITED_NS,
    [POOL_QUEUE_LOCK] = METRIC_QUEUE_LOCK_ACQUISITIONS,
    [POOL_QUEUE_LOCK_CONTENDED] = METRIC_QUEUE_LOCK_CONTENDED,
    [POOL_CAS_RETRY] = METRIC_CAS_RETRIES,
    [POOL_PARK] = METRIC_PARKS,
    [POOL_WAKEUP] = METRIC_WAKEUPS,
    [POOL_ALLOCATION] = METRIC_ALLOCATIONS,
    [POOL_STEAL] = METRIC_STEALS,
};

static int open_counter(uint64_t config, bool user_only)
{
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof attributes,
        .config = config,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .inherit = true,
        .exclude_kernel = user_only,
        .exclude_hv = true,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

void meters_open_hardware(struct meters *meters)
{
    for (int i = 0; i < HARDWARE_COUNTERS; i++) {
        int fd = open_counter(hardware[i].config, meters->user_only);
        /* An unprivileged user may usually count only user-mode code, so retry that way. */
        if (fd < 0 && i == 0 && (errno == EACCES || errno == EPERM)) {
            meters->user_only = true;
            fd = open_counter(hardware[i].config, true);
        }
        if (fd < 0)
            meters->hardware_error = errno;
        meters->hardware_fds[i] = MAX(fd, 0);
    }
}

const struct pool_design *meters_instrument(struct meters *meters, const struct pool_design *design)
{
    const struct plugin *plugin = plugin_of(design);
    meters->counts_pool_events = !plugin;
    if (!plugin)
        return pool_counting_design(design->name);
    meters->plugin = &plugin->description;
    const char *const *names = meters->plugin->counters;
    meters->plugin_counters =
        names ? (int)MIN(g_strv_length((char **)names), MAX_PLUGIN_COUNTERS) : 0;
    return design;
}

static double read_counter(int fd)
{
    struct {
        uint64_t count, enabled_ns, running_ns;
    } reading;
    if (read(fd, &reading, sizeof reading) != sizeof reading)
        return NAN;
    /* Scale the count up: if the CPU has too few counters, the kernel runs each for only part of
     * the time. */
    return (double)reading.count * (double)reading.enabled_ns / (double)reading.running_ns;
}

static void add_readings(struct meters *meters, double sign)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    meters->totals[METER_VOLUNTARY] += sign * (double)usage.ru_nvcsw;
    meters->totals[METER_INVOLUNTARY] += sign * (double)usage.ru_nivcsw;
    for (int i = 0; i < HARDWARE_COUNTERS; i++)
        if (meters->hardware_fds[i])
            meters->totals[METER_HARDWARE + i] += sign * read_counter(meters->hardware_fds[i]);
    for (int i = 0; i < POOL_EVENTS && meters->counts_pool_events; i++)
        meters->totals[METER_POOL + i] += sign * (double)pool_counting_total(i);
    for (int i = 0; i < meters->plugin_counters; i++)
        meters->totals[METER_PLUGIN + i] += sign * (double)meters->plugin->read_counter(i);
}

void meters_start(struct meters *meters)
{
    add_readings(meters, -1);
}

void meters_stop(struct meters *meters)
{
    add_readings(meters, 1);
}

/* Returns a size from /proc/self/status in bytes, or NAN if the kernel does not give it. getrusage
 * is no substitute, because its peak includes the parent's memory from before the exec. */
static double status_bytes(const char *label)
{
    return kernel_number("/proc/self", "status", label) * 1024;
}

void meters_watch_pool_memory(struct meters *meters)
{
    meters->bytes_before_pool = status_bytes("RssAnon:");
}

void meters_report(const struct meters *meters, struct facts *figures)
{
    facts_put_count(figures, METRIC_CONTEXT_SWITCHES_VOLUNTARY,
                    (int64_t)meters->totals[METER_VOLUNTARY]);
    facts_put_count(figures, METRIC_CONTEXT_SWITCHES_INVOLUNTARY,
                    (int64_t)meters->totals[METER_INVOLUNTARY]);
    double peak = status_bytes("VmHWM:");
    if (!isnan(peak))
        facts_put_count(figures, METRIC_PEAK_RSS_BYTES,
                        (int64_t)peak - (int64_t)ledger_timing_bytes());
    /* Subtract file pages: code is paged in as it first runs, and is shared with other
     * processes. */
    double added = peak - status_bytes("RssFile:") - meters->bytes_before_pool;
    if (meters->bytes_before_pool > 0 && !isnan(added))
        facts_put_count(figures, METRIC_POOL_RSS_BYTES, (int64_t)fmax(added, 0));
}

static const char *hardware_problem(int error)
{
    if (error == EACCES || error == EPERM)
        return "the kernel forbids them; set kernel.perf_event_paranoid to 2 or less, and in a "
               "container allow perf_event_open";
    if (error == 0 || error == ENOENT || error == ENODEV || error == EOPNOTSUPP)
        return "this CPU or hypervisor does not offer them";
    return g_strerror(error);
}

void meters_explain(const struct meters *meters, int64_t operations,
                    struct explanation *explanation)
{
    struct facts *each = &explanation->per_operation;
    for (int i = 0; i < POOL_EVENTS && meters->counts_pool_events; i++)
        facts_put_number(each, pool_event_names[i],
                         meters->totals[METER_POOL + i] / (double)operations);
    for (int i = 0; i < meters->plugin_counters; i++)
        facts_put_number(each, meters->plugin->counters[i],
                         meters->totals[METER_PLUGIN + i] / (double)operations);
    bool any_hardware = false;
    for (int i = 0; i < HARDWARE_COUNTERS; i++) {
        double total = meters->totals[METER_HARDWARE + i];
        if (meters->hardware_fds[i] && isfinite(total)) {
            facts_put_number(each, hardware[i].name, total / (double)operations);
            any_hardware = true;
        }
    }
    if (any_hardware)
        explanation->hardware_scope = meters->user_only ? "user" : "user and kernel";
    else
        explanation->hardware_unavailable = hardware_problem(meters->hardware_error);
}
