#include "harness/plan/slicing.h"

enum {
    SLICE_NS = 1000000,
    /* They are all alive at once, and the machine limits a user's threads and pipes. */
    MOST_POOLS = 32,
    MOST_THREADS = 512,
    /* Tasks for each thread, so that filling and draining the pool is a small part of a slice. */
    WAVES = 4,
};
/* Longer than any pool waits for its next turn. */
#define SAFE_KEEPALIVE_NS INT64_C(10000000000)

static bool loses_threads_while_waiting(const struct case_pool *case_pool)
{
    const struct pool_config *config = &case_pool->setting.config;
    return !case_pool->workload->fresh_pool && config->keepalive_ns < SAFE_KEEPALIVE_NS &&
           (config->core_timeout || config->max > config->core);
}

static int64_t least_operations(const struct case_pool *case_pool)
{
    const struct workload_setting *setting = &case_pool->setting;
    const struct traits *traits = &case_pool->workload->traits;
    int64_t least = traits->topic == TOPIC_THROUGHPUT ? WAVES * workload_concurrency(setting) : 1;
    if (traits->times_tasks || workload_sizes_vary(&setting->params))
        least = MAX(least, SAMPLES_FOR_P99 / SLICES);
    int64_t granule = case_pool->length.granule;
    return (least + granule - 1) / granule * granule;
}

static struct case_pool sliced(struct case_pool case_pool)
{
    case_pool.setting.sliced = true;
    case_pool.setting.time_ns = SLICE_NS;
    case_pool.length = workload_length(case_pool.workload, &case_pool.setting);
    case_pool.length.least = least_operations(&case_pool);
    return case_pool;
}

static bool slices_are_too_long(const struct case_pool *whole)
{
    struct case_pool slice = sliced(*whole);
    int threads = workload_concurrency(&whole->setting);
    return SLICES * case_pool_measured_ns(&slice, threads) >
           2 * case_pool_measured_ns(whole, threads);
}

static const char *obstacle(const struct plan_case *plan_case)
{
    if (plan_case->setting.time_is_set)
        return "its time is given";
    if (!plan_case->traits.sliceable)
        return "the workload cannot be sliced";
    if (workload_mix(&plan_case->setting.params)->class_count)
        return "a slice could miss a rare class of tasks";
    if (plan_case->setting.params.task)
        return "a slice would see only your task's first inputs";
    /* Also, the limit on working sets is for one process. */
    if (plan_case->setting.params.memory)
        return "a slice would hold fewer working sets than a steady state does";
    int pools = 0, threads = 0;
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = plan_case->pools->pdata[i];
        if (case_pool->unsupported)
            continue;
        if (loses_threads_while_waiting(case_pool))
            return "keep-alive would run out between turns";
        if (slices_are_too_long(case_pool))
            return "a short slice would not reach a steady state";
        pools++;
        threads += case_pool_threads(case_pool) + workload_submitters(&case_pool->setting.params);
    }
    return pools > MOST_POOLS || threads > MOST_THREADS
               ? "too many pools or threads would be alive at once"
               : NULL;
}

static void slice_case(struct plan_case *plan_case)
{
    plan_case->setting.sliced = true;
    plan_case->setting.time_ns = SLICE_NS;
    struct workload_length longest = {0};
    for (guint i = 0; i < plan_case->pools->len; i++) {
        struct case_pool *case_pool = plan_case->pools->pdata[i];
        if (!case_pool->unsupported)
            *case_pool = sliced(*case_pool);
        if (!case_pool->unsupported && case_pool->length.scheduled > longest.scheduled)
            longest = case_pool->length;
    }
    /* Every pool gets the same arrivals. */
    for (guint i = 0; i < plan_case->pools->len && longest.scheduled; i++)
        ((struct case_pool *)plan_case->pools->pdata[i])->length = longest;
}

/* A user's task picks its input by index, so each pool must run as many as the widest one needs. */
static void share_granule(struct plan_case *plan_case)
{
    int64_t granule = 1;
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = plan_case->pools->pdata[i];
        if (case_pool_shares_inputs(case_pool))
            granule = MAX(granule, case_pool->length.granule);
    }
    for (guint i = 0; i < plan_case->pools->len; i++) {
        struct case_pool *case_pool = plan_case->pools->pdata[i];
        case_pool->length.granule = MAX(case_pool->length.granule, granule);
    }
}

void slicing_apply(struct plan *plan)
{
    for (guint i = 0; i < plan->cases->len; i++) {
        struct plan_case *plan_case = plan->cases->pdata[i];
        plan_case->whole_because = obstacle(plan_case);
        if (!plan_case->whole_because)
            slice_case(plan_case);
        share_granule(plan_case);
    }
}
