#include "harness/run/estimate.h"

#include "harness/run/progress.h"
#include "harness/run/sizing.h"
#include "results/base/error.h"
#include "results/base/units.h"
#include "results/file/journal.h"
#include "workloads/runtime/job.h"

#include <math.h>
#include <string.h>

#define PROCESS_NS 6e6
#define WARM_UP_SHARE 0.1
/* Calibration makes longer and longer attempts. Together they take about this many times as long as
 * the last attempt. */
#define CALIBRATION_ATTEMPTS 3

static double process_ns(const struct case_pool *case_pool)
{
    return fmax(PROCESS_NS, case_pool->source->startup_ns);
}

double estimate_trial_ns(const struct case_pool *case_pool, bool is_short)
{
    /* The warm-up runs at least one unit of operations, so it may be as long as the timed part. */
    double timed_ns = sizing_timed_ns(case_pool, is_short);
    double unit_ns =
        workload_operation_ns(&case_pool->setting.params) *
        ceil((double)case_pool->length.unit / workload_concurrency(&case_pool->setting));
    return process_ns(case_pool) + timed_ns + fmax(WARM_UP_SHARE * timed_ns, unit_ns);
}

double estimate_calibration_ns(const struct case_pool *case_pool)
{
    return process_ns(case_pool) +
           fmax(CALIBRATION_ATTEMPTS * (double)sizing_calibration_ns(case_pool),
                2 * workload_operation_ns(&case_pool->setting.params));
}

double estimate_deadline_ns(const struct case_pool *case_pool, int64_t operations)
{
    /* The job's own timeout must expire before this deadline, because only the job can say what
     * went wrong. The other terms are generous, because a pool's speed can vary eightfold on a busy
     * machine, and each task may have to create a thread. */
    const struct workload_params *params = &case_pool->setting.params;
    double least_tasks = (double)MAX(case_pool->length.scheduled, case_pool->length.unit);
    double serial_ns = (params->task ? fmax((double)operations, least_tasks) : least_tasks) *
                       workload_operation_ns(params) * (1 + case_pool->handicap) *
                       (1 + params->profile.subtasks);
    return 5e9 + (double)job_patience_ns(params) + 2e5 * least_tasks +
           10 * (process_ns(case_pool) + fmax(sizing_timed_ns(case_pool, false), serial_ns));
}

struct estimate_total estimate_total(const struct plan *plan)
{
    struct estimate_total total = {0};
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan_case_at(plan, i);
        int trials = plan_case->rounds + plan_case->explain + plan_case->timeline;
        int short_trials = sizing_has_short_trials(plan_case) ? plan_case->rounds - 1 : 0;
        for (guint j = 0; j < plan_case->pools->len; j++) {
            const struct case_pool *case_pool = case_pool_at(plan_case, j);
            if (case_pool->unsupported)
                continue;
            total.trials += trials;
            total.estimate_ns += (trials - short_trials) * estimate_trial_ns(case_pool, false) +
                                 short_trials * estimate_trial_ns(case_pool, true);
            if (!case_pool->length.scheduled)
                total.estimate_ns += estimate_calibration_ns(case_pool);
        }
    }
    return total;
}

/* Estimates the bytes that one trial saves, erring high by up to about a factor of two. A
 * histogram's size grows with the number of buckets that its tasks fall into. */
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
    int histograms = (workload->has_ideal_queue ? 5 : 3) +
                     MAX(setting->params.work.class_count, setting->params.sleep.class_count);
    return bytes + histograms * (TIMINGS + fmin(32 * sqrt(tasks), FULL_HISTOGRAM));
}

bool estimate_check_size(const struct plan *plan, GError **error)
{
    /* The machine's conditions are saved after a round, at most every two seconds. */
    const double extra_trial_bytes = 30000, conditions_bytes = 1000, conditions_every_ns = 2e9;
    double bytes = 0;
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan_case_at(plan, i);
        double round_ns = 0;
        for (guint j = 0; j < plan_case->pools->len; j++) {
            const struct case_pool *case_pool = case_pool_at(plan_case, j);
            if (case_pool->unsupported)
                continue;
            bytes += plan_case->rounds * trial_bytes(plan_case->workload, case_pool) +
                     (plan_case->explain + plan_case->timeline) * extra_trial_bytes;
            round_ns += estimate_trial_ns(case_pool, sizing_has_short_trials(plan_case));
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

static char *trials_text(const struct plan_case *plan_case, const struct case_pool *case_pool)
{
    g_autofree char *long_trial = units_duration(estimate_trial_ns(case_pool, false));
    g_autofree char *short_trial = units_duration(estimate_trial_ns(case_pool, true));
    if (plan_case->rounds == 1 || !sizing_has_short_trials(plan_case))
        return g_strdup_printf("%3d x %s", plan_case->rounds, long_trial);
    return g_strdup_printf("  1 x %s and %d x %s", long_trial, plan_case->rounds - 1, short_trial);
}

void estimate_print(const struct plan *plan, FILE *out)
{
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan_case_at(plan, i);
        for (guint j = 0; j < plan_case->pools->len; j++) {
            const struct case_pool *case_pool = case_pool_at(plan_case, j);
            if (case_pool->unsupported) {
                fprintf(out, "%-56s unsupported: %s\n", case_pool->name, case_pool->unsupported);
                continue;
            }
            g_autofree char *trials = trials_text(plan_case, case_pool);
            fprintf(out, "%-56s %s, pin %s%s\n", case_pool->name, trials,
                    plan_case->placement->policy, case_pool->reference ? ", reference" : "");
        }
    }
    struct estimate_total total = estimate_total(plan);
    g_autofree char *estimate = progress_clock_text(total.estimate_ns);
    fprintf(out, "\n%" G_GINT64_FORMAT " trial%s in %u case%s; estimated time %s\n", total.trials,
            total.trials == 1 ? "" : "s", plan->cases->len, plan->cases->len == 1 ? "" : "s",
            estimate);
}
