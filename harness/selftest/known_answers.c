#include "harness/selftest/known_answers.h"

#include "harness/catalog/planted.h"

#include <math.h>

/* The most that the harness itself may cost per task. Handing a task to another core takes longer
 * than this, so the harness's cost is too small to hide that of a hand-over. */
static const double HIGHEST_FLOOR_NS = 10;
static const double MOST_HANDICAP_RATIO = 1.08, TOLERANCE = 0.10;

static const struct compared_pool *last_pool(const struct compared_case *each)
{
    return &each->pools[each->pool_count - 1];
}

/* Checks the harness's own cost per task, with one producer and with 64. The two are compared by
 * CPU time, because the 64 producers may run in parallel. most_growth allows for their context
 * switches. */
static bool judge_floor(const struct analysis *analysis, GString *saw)
{
    const double most_growth = 1.5;
    const struct result_pool *one = last_pool(&analysis->cases[0])->result;
    const struct result_pool *many = last_pool(&analysis->cases[analysis->case_count - 1])->result;
    double ns = result_pool_median(one, METRIC_REAL_TIME);
    double growth = result_pool_median(many, METRIC_CPU_TIME_PER_TASK_NS) /
                    result_pool_median(one, METRIC_CPU_TIME_PER_TASK_NS);
    g_string_printf(saw,
                    "the harness costs %.1f ns per task, and %.2f times as much with 64 producers; "
                    "at most %g ns and %g times are allowed",
                    ns, growth, HIGHEST_FLOOR_NS, most_growth);
    return ns > 0 && ns <= HIGHEST_FLOOR_NS && growth <= most_growth;
}

/* Allow one false alarm in the eight cases. By chance, up to 8% of self-tests have one false alarm,
 * but only 0.3% have two. */
static bool judge_identical(const struct analysis *analysis, GString *saw)
{
    size_t different = 0, judged = 0;
    for (size_t i = 0; i < analysis->case_count; i++) {
        const struct verdict *verdict = &last_pool(&analysis->cases[i])->verdict;
        judged += !isnan(verdict->low);
        different += verdict_sign(verdict->kind, METRIC_LOWER) != 0;
    }
    g_string_printf(saw,
                    "one pool was called different from itself in %zu of %zu cases; at most 1 "
                    "is allowed",
                    different, judged);
    return judged == analysis->case_count && different <= 1;
}

static bool judge_handicap(const struct analysis *analysis, GString *saw)
{
    const struct verdict *verdict = &last_pool(&analysis->cases[0])->verdict;
    g_string_printf(saw,
                    "5%% more work was called %s, at %.3f (%.3f - %.3f); it must be worse, and "
                    "under %g",
                    verdict_word(verdict->kind, METRIC_LOWER), verdict->ratio, verdict->low,
                    verdict->high, MOST_HANDICAP_RATIO);
    return verdict->kind == VERDICT_HIGHER && verdict->ratio < MOST_HANDICAP_RATIO;
}

static bool judge_planted(const struct analysis *analysis, const char *fault, double expected,
                          GString *saw)
{
    const struct verdict *verdict = &last_pool(&analysis->cases[0])->verdict;
    g_string_printf(
        saw,
        "a pool that %s was called %s, at %.2f times; it must be worse, and within 10%% of %.2f",
        fault, verdict_word(verdict->kind, METRIC_LOWER), verdict->ratio, expected);
    return verdict->kind == VERDICT_HIGHER && fabs(verdict->ratio / expected - 1) <= TOLERANCE;
}

static bool judge_pauses(const struct analysis *analysis, GString *saw)
{
    return judge_planted(analysis, "pauses",
                         (double)PLANTED_PERIOD_MS / (PLANTED_PERIOD_MS - PLANTED_PAUSE_MS), saw);
}

/* The planted pool slows to half speed at about the end of the warm-up, so the whole measurement
 * should show a slowdown of 2. */
static bool judge_ageing(const struct analysis *analysis, GString *saw)
{
    return judge_planted(analysis, "ages", 2, saw);
}

/* The run stalls the submitter for 100 ms in 1 s of evenly spaced arrivals. A tenth of the tasks
 * are delayed, by amounts from 100 ms down to 0. A harness that measured latency from the actual
 * submission would miss these delays. */
static bool judge_stall(const struct analysis *analysis, GString *saw)
{
    static const double EXPECTED_MS = 90;
    const struct result_pool *result = last_pool(&analysis->cases[0])->result;
    double tail_ms = result_pool_quartiles(result, "latency_p99_ns").median / 1e6;
    double middle_ms = result_pool_quartiles(result, "latency_p50_ns").median / 1e6;
    g_string_printf(saw,
                    "a 100 ms stall gave a p99 of %.1f ms and a median of %.3f ms; they must "
                    "be within 10%% of %g, and under %g",
                    tail_ms, middle_ms, EXPECTED_MS, TOLERANCE * EXPECTED_MS);
    return fabs(tail_ms / EXPECTED_MS - 1) <= TOLERANCE && middle_ms < TOLERANCE * EXPECTED_MS;
}

static bool judge_queue(const struct analysis *analysis, GString *saw)
{
    const struct result_pool *result = last_pool(&analysis->cases[0])->result;
    g_autoptr(GArray) measured = result_pool_values(result, "wait_mean_ns");
    g_autoptr(GArray) ideal = result_pool_values(result, "ideal_wait_mean_ns");
    double ratio = verdict_paired(measured, ideal, (struct verdict_design){0}).ratio;
    g_string_printf(saw,
                    "at 70%% load the mean wait was %.3f times an ideal queue's; it must be "
                    "within 10%%",
                    ratio);
    return fabs(ratio - 1) <= TOLERANCE;
}

const struct known_answer known_answers[] = {
    {"floor", "The harness's own cost per task is small, however many threads there are.",
     "--pool inline --workload flood --sweep producers=1,64 --time 200ms --rounds 5", judge_floor},
    {"identical", "A pool is not called different from itself.",
     "--pool jdk8 --pool jdk8 --budget 15s --workload flood --workload flood:work=2us "
     "--workload flood:producers=2 --workload fanout --workload pingpong:gap=50us "
     "--workload saturate --workload lifecycle --workload open:rate=40000",
     judge_identical},
    {"handicap", "A pool with 5% more work in each task is called worse.",
     "--pool jdk8 --pool jdk8:handicap=5% --workload flood:work=2us --sweep workers=1 "
     "--margin 2% --precision 1% --budget 15s",
     judge_handicap},
    {"pauses", "A pool that stops for 30 ms in every 100 is called worse, by that much.",
     "--pool selftest-sound --pool selftest-pauses --workload flood:work=2us --rounds 8",
     judge_pauses},
    {"ageing", "So is a pool that slows to half its speed after 100 ms.",
     "--pool selftest-sound --pool selftest-ages --workload flood:work=2us --rounds 8",
     judge_ageing},
    {"stall", "A stall of the submitter shows in the tail, at its true size.",
     "--pool jdk8 --workload open:rate=2000,arrival=constant,stall=100ms --time 1s --rounds 3",
     judge_stall},
    {"queue", "One worker's mean wait is that of an ideal queue.",
     "--pool jdk8:workers=1 --workload open:rate=700,work=1ms --time 4s --rounds 5", judge_queue},
    {0},
};
