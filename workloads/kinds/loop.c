/* Runs one parallel loop after another, from outside the pool. A pool divides a loop's items into
 * pieces. The ledger counts each item as a task, but is updated only once for each piece. */
#include "pools/managed.h"
#include "results/base/error.h"
#include "results/model/metrics.h"
#include "workloads/runtime/job.h"
#include "workloads/runtime/working_set.h"

#include <inttypes.h>

enum {
    /* Guesses at overheads, used only to fit the schedule to the trial's time. */
    NOMINAL_LOOP_NS = 20000,
    NOMINAL_PIECE_NS = 30,
    ENOUGH_LOOPS = 10,
};

struct loop {
    int items, grain;
    int64_t gap_ns;
};

static const struct key keys[] = {
    {"items", KEY_COUNT, OWN_FIELD(struct loop, items), "1000", 1, 1e8, NULL,
     "Items in a loop; each does what a task would"},
    {"grain", KEY_COUNT, OWN_FIELD(struct loop, grain), "10", 1, 1e8, NULL,
     "About how many items the pool runs as one piece"},
    {"gap", KEY_DURATION, OWN_FIELD(struct loop, gap_ns), "0", 0, LONGEST_DURATION_NS, NULL,
     "Idle time before each loop; 0 finds the workers hot"},
    {0},
};

/* Holds a working set for each item. Every loop writes to the same memory for the same item. The
 * array is allocated before the first loop. */
static char *sets;
static size_t set_bytes;

static void run_piece(void *first_id, uint64_t begin, uint64_t end)
{
    uint64_t first = (uintptr_t)first_id;
    if (sets)
        working_set_update(sets + begin * set_bytes, (end - begin) * set_bytes);
    for (uint64_t item = begin; item < end; item++)
        task_perform(first + item);
    ledger_complete_range(first + begin, first + end);
}

static int64_t time_pool_for(struct pool *pool, uint64_t first, const struct loop *loop)
{
    int64_t start = timing_now();
    pool_for(pool, loop->items, loop->grain, run_piece, (void *)(uintptr_t)first);
    return timing_now() - start;
}

static int64_t time_loop(struct job *job)
{
    const struct loop *loop = job_params(job);
    uint64_t first = job_expect(job, loop->items);
    ledger_submit_range(first, first + loop->items);
    int64_t elapsed = job->managed ? job->managed->loop(job->pool, first, loop->items, loop->grain)
                                   : time_pool_for(job->pool, first, loop);
    int64_t ran = ledger_settled() - (job->expected - loop->items);
    if (ran != loop->items)
        job_fail(job, STATUS_WRONG, "a loop of %d items returned when %" PRId64 " had run",
                 loop->items, ran);
    return elapsed;
}

static double run(struct job *job, int64_t loops)
{
    const struct loop *loop = job_params(job);
    int64_t total_ns = 0;
    for (int64_t i = 0; i < loops && !job_has_failed(job); i++) {
        job_rest(job, loop->gap_ns);
        total_ns += time_loop(job);
    }
    return (double)total_ns / (double)loops;
}

static bool prepare(struct workload_params *params, GError **error)
{
    const struct loop *loop = workload_own(params);
    params->profile.operation_ns =
        loop->items * (workload_task_ns(params) + (double)NOMINAL_PIECE_NS / loop->grain);
    return loop->items * working_set_padded(params->memory) <= (size_t)ALL_WORKING_SETS_MIB << 20 ||
           input_error(error,
                       "the items' working sets pass the limit of %d MiB; lower items or memory",
                       ALL_WORKING_SETS_MIB);
}

static struct workload_length length(const struct workload_setting *setting)
{
    const struct loop *loop = workload_own(&setting->params);
    struct workload_length length = {.unit = 1};
    if (loop->gap_ns > 0) {
        double period_ns =
            (double)loop->gap_ns + setting->params.profile.operation_ns + NOMINAL_LOOP_NS;
        length.scheduled = workload_periods(setting, period_ns, ENOUGH_LOOPS, 1e9);
        length.paced_ns = (double)length.scheduled * period_ns;
    }
    return length;
}

static void set_up(struct job *job)
{
    const struct loop *loop = job_params(job);
    set_bytes = working_set_padded(job->setting.params.memory);
    sets = g_aligned_alloc0(loop->items, set_bytes, APART);
    job_create_pool(job);
}

static void tear_down(struct job *job)
{
    job_destroy_pool(job);
    g_aligned_free(sets);
}

static void report(const struct job *job, struct facts *figures)
{
    const struct loop *loop = job_params(job);
    facts_put_count(figures, METRIC_ANSWER, loop->items);
    facts_put_count(figures, METRIC_STAND_IN,
                    !job->managed && !pool_design_has_for(job->setting.design));
}

const struct workload workload_loop = {
    .name = "loop",
    .summary = "A parallel loop over even or skewed items",
    .operation = "time for one loop, without the gap",
    .traits = {.topic = TOPIC_FORK_JOIN, .unit = "loop"},
    .keys = keys,
    .caller_takes_part = true,
    .prepare = prepare,
    .length = length,
    .set_up = set_up,
    .run = run,
    .tear_down = tear_down,
    .report = report,
};
