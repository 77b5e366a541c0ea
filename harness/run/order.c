#include "harness/run/order.h"

#include "harness/run/progress.h"
#include "results/base/error.h"
#include "results/base/units.h"
#include "results/file/journal.h"
#include "workloads/runtime/job.h"

#include <math.h>
#include <string.h>

#define PROCESS_NS 6e6
#define WITH_WARM_UP 1.1
#define PAUSE_PROBE_NS 40e6
#define WITH_TURN 1.3
/* Google Benchmark's attempts, and any check of them, add up to about this many times its last. */
#define CALIBRATION_ATTEMPTS 3

uint64_t order_seed(uint64_t run_seed, const struct plan_case *plan_case, int round)
{
    return random_at(random_at(run_seed, g_str_hash(plan_case->name)), round);
}

GPtrArray *order_round(uint64_t run_seed, const struct plan_case *plan_case, int round,
                       GHashTable *states)
{
    g_autoptr(GPtrArray) pools = g_ptr_array_new();
    for (guint i = 0; i < plan_case->pools->len; i++)
        if (pool_state_can_run(pool_state_of(states, plan_case->pools->pdata[i])))
            g_ptr_array_add(pools, plan_case->pools->pdata[i]);
    /* A Latin square: one shuffle for a block of rounds, rotated by one place in each. */
    int count = (int)pools->len;
    int turn = count && round > 0 ? round % count : 0;
    g_autofree int *shuffled = g_new(int, count);
    random_order(order_seed(~run_seed, plan_case, round - turn), shuffled, count);
    GPtrArray *order = g_ptr_array_sized_new(count);
    for (int i = 0; i < count; i++)
        g_ptr_array_add(order, pools->pdata[shuffled[(i + turn) % count]]);
    return order;
}

static double process_ns(const struct case_pool *case_pool)
{
    return fmax(PROCESS_NS, case_pool->source->startup_ns);
}

double order_estimate_ns(const struct case_pool *case_pool, int round)
{
    double measured_ns =
        case_pool_measured_ns(case_pool, workload_concurrency(&case_pool->setting));
    if (case_pool->setting.sliced && round != CALIBRATION_ROUND)
        return process_ns(case_pool) + (1 + SLICES * WITH_TURN) * measured_ns;
    if (case_pool->setting.sliced)
        return process_ns(case_pool) + CALIBRATION_ATTEMPTS * measured_ns + PAUSE_PROBE_NS;
    /* One granule outlasts the time asked for, and the warm-up is another. */
    if (!case_pool->length.scheduled && measured_ns > (double)case_pool->setting.time_ns)
        return process_ns(case_pool) + 2 * measured_ns;
    if (round != CALIBRATION_ROUND)
        return process_ns(case_pool) + WITH_WARM_UP * measured_ns;
    measured_ns = fmin(measured_ns, LONGEST_CALIBRATION_NS);
    return process_ns(case_pool) + CALIBRATION_ATTEMPTS * measured_ns;
}

double order_deadline_ns(const struct case_pool *case_pool)
{
    /* The job's own patience comes first, since it can say what went wrong. A pool's time can
     * move eightfold with the machine's state, and a task may cost a thread's creation. */
    double least_tasks = (double)MAX(case_pool->length.scheduled, case_pool->length.granule);
    return 5e9 + (double)job_patience_ns(&case_pool->setting.params) +
           10 * (process_ns(case_pool) + case_pool_measured_ns(case_pool, 1)) + 2e5 * least_tasks;
}

struct order_total order_total(const struct plan *plan, int extra_trials, GHashTable *states)
{
    struct order_total total = {0};
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan->cases->pdata[i];
        total.rounds = MAX(total.rounds, plan_case->rounds);
        for (guint j = 0; j < plan_case->pools->len; j++) {
            const struct case_pool *case_pool = plan_case->pools->pdata[j];
            struct pool_state state = pool_state_of(states, case_pool);
            if (!pool_state_can_run(state))
                continue;
            int trials =
                MAX(0, plan_case->rounds - state.rounds) + (state.explained ? 0 : extra_trials);
            total.trials += trials;
            total.estimate_ns += trials * order_estimate_ns(case_pool, 0);
            if (state.operations == 0)
                total.estimate_ns += order_estimate_ns(case_pool, CALIBRATION_ROUND);
        }
    }
    return total;
}

/* On the high side, by up to about twice. A histogram grows with the buckets that its tasks hit. */
static double trial_bytes(const struct workload *workload, const struct case_pool *case_pool)
{
    enum { ROW = 1200, TIMINGS = 300, FULL_HISTOGRAM = 24000, SHORTEST_ROUND_TRIP_NS = 5000 };
    double bytes = ROW + 4 * (double)strlen(case_pool->name);
    if (!workload->traits.times_tasks)
        return bytes;
    const struct workload_setting *setting = &case_pool->setting;
    double task_ns = workload_task_ns(&setting->params) / workload_concurrency(setting);
    double tasks = case_pool->length.scheduled
                       ? (double)case_pool->length.scheduled
                       : (double)setting->time_ns / fmax(task_ns, SHORTEST_ROUND_TRIP_NS);
    tasks *= setting->sliced ? SLICES : 1;
    int histograms = (workload->has_ideal_queue ? 5 : 3) +
                     MAX(setting->params.work.class_count, setting->params.sleep.class_count);
    return bytes + histograms * (TIMINGS + fmin(32 * sqrt(tasks), FULL_HISTOGRAM));
}

bool order_check_size(const struct plan *plan, int extra_trials, GError **error)
{
    /* The machine's conditions are saved after a round, at most every two seconds. */
    const double extra_trial_bytes = 30000, conditions_bytes = 1000, conditions_every_ns = 2e9;
    double bytes = 0;
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan->cases->pdata[i];
        double round_ns = 0;
        for (guint j = 0; j < plan_case->pools->len; j++) {
            const struct case_pool *case_pool = plan_case->pools->pdata[j];
            if (case_pool->unsupported)
                continue;
            bytes += plan_case->rounds * trial_bytes(plan_case->workload, case_pool) +
                     extra_trials * extra_trial_bytes;
            round_ns += order_estimate_ns(case_pool, 0);
        }
        bytes += plan_case->rounds * conditions_bytes * fmin(1, round_ns / conditions_every_ns);
    }
    return bytes <= JOURNAL_PLANNED_MB * 0x1p20 ||
           input_error(
               error,
               "the run would save about %.0f MB, and the limit is %d MB; use fewer rounds, "
               "pools or swept values, or split the run",
               ceil(bytes / 0x1p20), JOURNAL_PLANNED_MB);
}

void order_print(const struct plan *plan, int extra_trials, FILE *out)
{
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan->cases->pdata[i];
        for (guint j = 0; j < plan_case->pools->len; j++) {
            const struct case_pool *case_pool = plan_case->pools->pdata[j];
            g_autofree char *each = units_duration(order_estimate_ns(case_pool, 0));
            if (case_pool->unsupported)
                fprintf(out, "%-56s unsupported: %s\n", case_pool->name, case_pool->unsupported);
            else
                fprintf(out, "%-56s %3d x %-8s pin %s%s, %s%s\n", case_pool->name,
                        plan_case->rounds, each, plan_case->placement->policy,
                        case_pool->reference ? ", reference" : "",
                        plan_case->whole_because ? "whole: " : "in slices",
                        plan_case->whole_because ? plan_case->whole_because : "");
        }
    }
    struct order_total total = order_total(plan, extra_trials, NULL);
    g_autofree char *estimate = progress_clock_text(total.estimate_ns);
    fprintf(out, "\n%" G_GINT64_FORMAT " trial%s in %u case%s; estimated time %s\n", total.trials,
            total.trials == 1 ? "" : "s", plan->cases->len, plan->cases->len == 1 ? "" : "s",
            estimate);
}
