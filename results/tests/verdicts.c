/* The statistics against scipy, and against simulated samples whose truth is known. */
#include "results/stats/ranks.h"
#include "results/stats/statistics.h"
#include "results/stats/verdict.h"

#include <math.h>
#include <string.h>

static struct verdict_design among(int candidates)
{
    return (struct verdict_design){.candidates = candidates, .margin = 0.02};
}

static GArray *rounds_of(const double *values, size_t count)
{
    GArray *rounds = g_array_new(FALSE, FALSE, sizeof(struct round_value));
    for (size_t i = 0; i < count; i++)
        g_array_append_vals(rounds, &(struct round_value){(int)i, values[i], false}, 1);
    return rounds;
}

static GArray *recorded_rounds(GKeyFile *file, const char *group, const char *key)
{
    size_t count = 0;
    g_autofree double *values = g_key_file_get_double_list(file, group, key, &count, NULL);
    return rounds_of(values, count);
}

static void check_close(double actual, double expected)
{
    if (isnan(expected))
        g_assert_true(isnan(actual));
    else
        g_assert_cmpfloat_with_epsilon(actual, expected, 1e-12);
}

/* Checks that the rank is the Mann-Whitney one, and that the interval is at most a little wider
 * than the Mann-Whitney interval. */
static void check_unpaired(const GArray *candidate, const GArray *baseline, int candidates,
                           struct verdict verdict, const double *expected)
{
    int64_t rank = 0;
    for (guint i = 0; i < candidate->len; i++)
        for (guint j = 0; j < baseline->len; j++)
            rank += g_array_index(candidate, struct round_value, i).value /
                        g_array_index(baseline, struct round_value, j).value <=
                    expected[1];
    g_assert_cmpint(ranks_of_pairs((int)candidate->len, (int)baseline->len, 0.01 / candidates), ==,
                    rank);
    if (candidate->len < 5) {
        g_assert_true(isnan(verdict.low));
        return;
    }
    g_assert_true(verdict.low <= expected[1] && verdict.low > 0.97 * expected[1]);
    g_assert_true(verdict.high >= expected[2] && verdict.high < 1.03 * expected[2]);
}

static void test_against_scipy(void)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_assert_true(
        g_key_file_load_from_file(file, SOURCE_DIR "/results/tests/statistics.ini", 0, NULL));
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    g_assert_cmpuint(g_strv_length(groups), ==, 14);
    for (char **group = groups; *group; group++) {
        g_autoptr(GArray) candidate = recorded_rounds(file, *group, "candidate");
        g_autoptr(GArray) baseline = recorded_rounds(file, *group, "baseline");
        g_autofree double *expected =
            g_key_file_get_double_list(file, *group, "verdict", NULL, NULL);
        int candidates = g_key_file_get_integer(file, *group, "candidates", NULL);
        struct verdict verdict = g_str_has_prefix(*group, "paired")
                                     ? verdict_paired(candidate, baseline, among(candidates))
                                     : verdict_unpaired(candidate, baseline, among(candidates));
        g_test_message("%s", *group);
        check_close(verdict.ratio, expected[0]);
        if (g_str_has_prefix(*group, "paired") || isnan(expected[1])) {
            check_close(verdict.low, expected[1]);
            check_close(verdict.high, expected[2]);
        } else {
            check_unpaired(candidate, baseline, candidates, verdict, expected);
        }
    }
    g_assert_cmpfloat_with_epsilon(ranks_normal_bound(0.01), 2.5758293035489, 1e-9);
    g_assert_cmpfloat_with_epsilon(ranks_normal_bound(1e-7), 5.3267238863845, 1e-9);
}

static double normal(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * M_PI * g_rand_double(random));
}

enum shape { SKEWED, TWO_HUMPS, DRIFTING, SHAPES };

static GArray *simulate(GRand *random, enum shape shape, int rounds, double factor)
{
    g_autofree double *values = g_new(double, rounds);
    for (int i = 0; i < rounds; i++) {
        double noise = exp(0.03 * normal(random));
        if (shape == SKEWED)
            values[i] = factor * (1 + 0.1 * exp(1.5 * normal(random)));
        else if (shape == TWO_HUMPS)
            values[i] = factor * noise * (g_rand_double(random) < 0.4 ? 4 : 1);
        else
            values[i] = factor * noise * (1 + 2.0 * i / rounds);
    }
    return rounds_of(values, (size_t)rounds);
}

static bool misses(struct verdict verdict, double truth)
{
    g_assert_true(isfinite(verdict.low) && isfinite(verdict.high));
    return truth < verdict.low || truth > verdict.high;
}

/* A 99% interval may miss in up to 1.5% of 4000 tries; chance exceeds that for under one seed in a
 * thousand. It must also miss sometimes, or it is wider than necessary. */
static void test_coverage(void)
{
    enum { TRIES = 4000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (enum shape shape = 0; shape < SHAPES; shape++) {
        int paired = 0, unpaired = 0;
        for (int i = 0; i < TRIES; i++) {
            int rounds = g_rand_int_range(random, 8, 30);
            g_autoptr(GArray) baseline = simulate(random, shape, rounds, 1);
            g_autoptr(GArray) candidate = simulate(random, shape, rounds, 1.1);
            paired += misses(verdict_paired(candidate, baseline, among(1)), 1.1);
            unpaired += misses(verdict_unpaired(candidate, baseline, among(1)), 1.1);
        }
        g_test_message("shape %d: %d and %d misses in %d", shape, paired, unpaired, TRIES);
        g_assert_cmpint(paired, <=, TRIES * 15 / 1000);
        g_assert_cmpint(paired, >=, TRIES / 1000);
        g_assert_cmpint(unpaired, <=, TRIES * 15 / 1000);
    }
}

static GArray *scatter(GRand *random, int rounds, double spread)
{
    g_autofree double *values = g_new(double, rounds);
    for (int i = 0; i < rounds; i++)
        values[i] = exp(spread * normal(random));
    return rounds_of(values, (size_t)rounds);
}

static void test_unequal_spreads(void)
{
    enum { TRIES = 2000 };
    static const int rounds[][2] = {{15, 15}, {100, 15}, {100, 8}, {15, 100},
                                    {15, 5},  {5, 5},    {200, 1}};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (size_t i = 0; i < G_N_ELEMENTS(rounds); i++) {
        int missed = 0;
        for (int j = 0; j < TRIES; j++) {
            g_autoptr(GArray) quiet = scatter(random, rounds[i][0], 0.01);
            g_autoptr(GArray) noisy = scatter(random, rounds[i][1], 0.1);
            struct verdict verdict = verdict_unpaired(noisy, quiet, among(1));
            missed += verdict.low > 1 || verdict.high < 1;
        }
        g_test_message("%d against %d: %d misses", rounds[i][1], rounds[i][0], missed);
        g_assert_cmpint(missed, <=, TRIES * (rounds[i][1] == 5 ? 5 : 2) / 100);
    }
}

static void test_zeros(void)
{
    g_autoptr(GArray) none = rounds_of((double[10]){0}, 10);
    g_autoptr(GArray) some = rounds_of((double[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, 10);
    struct verdict_design design = among(1);
    g_assert_true(verdict_regresses(verdict_paired(some, none, design), METRIC_LOWER, 0.05));
    g_assert_true(verdict_regresses(verdict_unpaired(some, none, among(1)), METRIC_LOWER, 0.05));
    g_assert_cmpfloat(verdict_unpaired(none, some, among(1)).ratio, ==, 0);
    g_assert_cmpint(verdict_paired(none, none, design).kind, ==, VERDICT_EQUIVALENT);
    g_assert_cmpint(verdict_unpaired(none, none, among(1)).kind, ==, VERDICT_EQUIVALENT);
}

/* Tosses a fair coin `last` times, and tests it for bias after each toss from the 15th. Returns the
 * share of such sequences in which some test wrongly finds a bias. */
static double false_alarms(int last, bool corrected)
{
    enum { FIRST = 15, WALKS = 20000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autofree int *ranks = g_new0(int, last + 1);
    for (int count = FIRST; count <= last; count++)
        ranks[count] = ranks_of_median(count, corrected ? FIRST : 0, corrected ? last : 0, 0.01);
    int alarms = 0;
    for (int walk = 0; walk < WALKS; walk++) {
        bool alarm = false;
        for (int count = 1, below = 0; count <= last && !alarm; count++) {
            below += g_rand_boolean(random);
            alarm = MIN(below, count - below) < ranks[count];
        }
        alarms += alarm;
    }
    return (double)alarms / WALKS;
}

static void test_stopping_early(void)
{
    g_assert_cmpfloat(false_alarms(200, false), >, 0.03);
    g_assert_cmpfloat_with_epsilon(false_alarms(200, true), 0.01, 0.002);
    g_assert_cmpfloat_with_epsilon(false_alarms(30, true), 0.01, 0.002);
}

static struct verdict judge_evenly(double low, double high, int rounds)
{
    g_autofree double *values = g_new(double, rounds);
    for (int i = 0; i < rounds; i++)
        values[i] = low + (high - low) * i / (rounds - 1);
    g_autoptr(GArray) ratios = rounds_of(values, (size_t)rounds);
    for (int i = 0; i < rounds; i++)
        values[i] = 1;
    g_autoptr(GArray) ones = rounds_of(values, (size_t)rounds);
    return verdict_paired(ratios, ones, among(1));
}

static void test_kinds(void)
{
    /* With 8 rounds the interval is the whole range. */
    g_assert_cmpint(judge_evenly(1.001, 1.05, 8).kind, ==, VERDICT_HIGHER);
    g_assert_cmpint(judge_evenly(0.90, 0.999, 8).kind, ==, VERDICT_LOWER);
    g_assert_cmpint(judge_evenly(1.001, 1.019, 8).kind, ==, VERDICT_EQUIVALENT);
    g_assert_cmpint(judge_evenly(1.001, 1.03, 8).kind, ==, VERDICT_HIGHER);
    g_assert_cmpint(judge_evenly(0.999, 1.03, 8).kind, ==, VERDICT_INCONCLUSIVE);
    g_assert_cmpint(judge_evenly(1, 1.5, 8).kind, ==, VERDICT_INCONCLUSIVE);
    g_assert_cmpint(judge_evenly(2, 3, 7).kind, ==, VERDICT_INCONCLUSIVE);
    g_assert_cmpstr(verdict_word(VERDICT_HIGHER, METRIC_HIGHER), ==, "better");
    g_assert_cmpstr(verdict_word(VERDICT_HIGHER, METRIC_LOWER), ==, "worse");
    g_assert_cmpstr(verdict_word(VERDICT_HIGHER, METRIC_NEITHER), ==, "higher");
}

static void test_more_rounds(void)
{
    g_assert_cmpfloat(judge_evenly(2, 2.5, 5).more_rounds, ==, 3);
    g_assert_cmpint(judge_evenly(2, 2.5, 5 + 3).kind, ==, VERDICT_HIGHER);
    g_assert_true(isnan(judge_evenly(2, 2.5, 2).more_rounds));
    g_assert_true(isnan(judge_evenly(1.1, 2.5, 5).more_rounds));
    g_assert_true(isnan(judge_evenly(0.95, 1.15, 20).more_rounds));
}

/* Judges twenty short rounds and `long_rounds` long ones against a baseline that is always 1. */
static struct verdict judge_lengths(double short_value, double long_value, int long_rounds)
{
    g_autoptr(GArray) candidate = round_values_new(), baseline = round_values_new();
    for (int round = 0; round < 20 + long_rounds; round++) {
        bool is_short = round < 20;
        double value = (is_short ? short_value : long_value) * (1 + 0.001 * (round % 5 - 2));
        g_array_append_vals(candidate, &(struct round_value){round, value, is_short}, 1);
        g_array_append_vals(baseline, &(struct round_value){round, 1, is_short}, 1);
    }
    return verdict_paired(candidate, baseline, (struct verdict_design){1, 11, 1000, 0.05});
}

/* A pool that is slower in the long rounds never ties or wins, whatever the short rounds show. */
static void test_long_rounds_overrule(void)
{
    g_assert_cmpint(judge_lengths(1, 1.01, 1).kind, ==, VERDICT_EQUIVALENT);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 300; i++) {
        double cost = 1.06 + pow(g_rand_double(random), 3),
               early = g_rand_double_range(random, 0.5, 2);
        int long_rounds = g_rand_int_range(random, 1, 15);
        struct verdict verdict = judge_lengths(early, cost, long_rounds);
        g_assert_true(verdict.kind == VERDICT_HIGHER ||
                      (verdict.kind == VERDICT_INCONCLUSIVE && long_rounds < 11));
        g_assert_cmpfloat(verdict.low, <=, cost * 1.003);
        g_assert_cmpfloat(verdict.high, >=, cost * 0.997);
        g_assert_cmpfloat_with_epsilon(log(verdict.ratio), log(cost), 0.1);
    }
    g_assert_cmpint(judge_lengths(16, 19, 1).kind, ==, VERDICT_HIGHER);
    g_assert_cmpfloat(judge_lengths(1, 1.4, 4).more_rounds, ==, 7);
}

static void test_swapping_gives_the_reciprocal(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < 200; i++) {
        g_autoptr(GArray) a = simulate(random, SKEWED, g_rand_int_range(random, 8, 70), 1);
        g_autoptr(GArray) b = simulate(random, TWO_HUMPS, g_rand_int_range(random, 8, 70), 1);
        struct verdict_design design = among(1);
        struct verdict forth =
            i % 2 ? verdict_paired(a, b, design) : verdict_unpaired(a, b, among(1));
        struct verdict back =
            i % 2 ? verdict_paired(b, a, design) : verdict_unpaired(b, a, among(1));
        check_close(forth.ratio * back.ratio, 1);
        /* Unpaired, rounding may put the middle pair on either side, which can move a rank. */
        g_assert_cmpfloat_with_epsilon(forth.low * back.high, 1, i % 2 ? 1e-12 : 0.03);
    }
}

static void test_humps(void)
{
    enum { TRIES = 500 };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    int found[SHAPES] = {0};
    for (int i = 0; i < TRIES * SHAPES; i++) {
        g_autoptr(GArray) values = simulate(random, i % SHAPES, 15, 1);
        struct humps humps = statistics_humps(values);
        found[i % SHAPES] += humps.low > 0;
        if (i % SHAPES == TWO_HUMPS && humps.low > 0)
            g_assert_cmpfloat_with_epsilon(humps.high / humps.low, 4, 0.5);
    }
    g_assert_cmpint(found[TWO_HUMPS], >=, TRIES * 9 / 10);
    g_assert_cmpint(found[SKEWED], <=, TRIES / 8);
    g_assert_cmpint(found[DRIFTING], ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/verdicts/scipy", test_against_scipy);
    g_test_add_func("/verdicts/coverage", test_coverage);
    g_test_add_func("/verdicts/stopping-early", test_stopping_early);
    g_test_add_func("/verdicts/unequal-spreads", test_unequal_spreads);
    g_test_add_func("/verdicts/zeros", test_zeros);
    g_test_add_func("/verdicts/kinds", test_kinds);
    g_test_add_func("/verdicts/more-rounds", test_more_rounds);
    g_test_add_func("/verdicts/long-rounds", test_long_rounds_overrule);
    g_test_add_func("/verdicts/reciprocal", test_swapping_gives_the_reciprocal);
    g_test_add_func("/verdicts/humps", test_humps);
    return g_test_run();
}
