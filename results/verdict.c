#include "results/verdict.h"

#include "results/ranks.h"
#include "results/statistics.h"

#include <math.h>

const struct verdict verdict_none = {.ratio = NAN, .low = NAN, .high = NAN, .more_rounds = NAN};

/* Every quotient of a value of `over` by a value of `under`, without storing them. Both are sorted,
 * `over` is from 0 up and `under` is positive. */
struct quotients {
    const double *over, *under;
    size_t over_count, under_count;
};

struct split {
    int64_t at_most;
    double below, above; /* The nearest quotients on each side. */
};

static struct split split_at(const struct quotients *all, double bound)
{
    struct split split = {0, -INFINITY, INFINITY};
    size_t taken = 0;
    for (size_t i = 0; i < all->under_count; i++) {
        while (taken < all->over_count && all->over[taken] / all->under[i] <= bound)
            taken++;
        split.at_most += (int64_t)taken;
        if (taken > 0)
            split.below = fmax(split.below, all->over[taken - 1] / all->under[i]);
        if (taken < all->over_count)
            split.above = fmin(split.above, all->over[taken] / all->under[i]);
    }
    return split;
}

static int64_t count_of(const struct quotients *all)
{
    return (int64_t)(all->over_count * all->under_count);
}

/* Ranks count from 1. */
static double quotient_of_rank(const struct quotients *all, int64_t rank)
{
    if (all->under_count == 1)
        return all->over[rank - 1] / all->under[0];
    double low = all->over[0] / all->under[all->under_count - 1];
    double high = all->over[all->over_count - 1] / all->under[0];
    while (low < high) {
        double middle = low + (high - low) / 2;
        struct split split = split_at(all, middle < high ? middle : low);
        if (split.at_most >= rank)
            high = split.below;
        else
            low = split.above;
    }
    return low;
}

static enum verdict_kind judge(struct verdict verdict)
{
    if (verdict.low > 1 && verdict.ratio > 1 + VERDICT_MARGIN)
        return VERDICT_HIGHER;
    if (verdict.high < 1 && verdict.ratio < 1 - VERDICT_MARGIN)
        return VERDICT_LOWER;
    if (verdict.low >= 1 - VERDICT_MARGIN && verdict.high <= 1 + VERDICT_MARGIN)
        return VERDICT_EQUIVALENT;
    return VERDICT_INCONCLUSIVE;
}

static struct verdict estimate(const struct quotients *all, int64_t rank)
{
    int64_t count = count_of(all);
    double lower = quotient_of_rank(all, (count + 1) / 2);
    double upper = quotient_of_rank(all, count / 2 + 1);
    struct verdict verdict = verdict_none;
    /* The geometric mean, so that swapping the two pools gives the reciprocal. */
    verdict.ratio = lower == upper ? lower : sqrt(lower) * sqrt(upper);
    if (rank > 0) {
        verdict.low = quotient_of_rank(all, rank);
        verdict.high = quotient_of_rank(all, count + 1 - rank);
    }
    verdict.kind = judge(verdict);
    return verdict;
}

static double share_at_most(const struct quotients *all, double bound)
{
    return (double)split_at(all, bound).at_most / (double)count_of(all);
}

/* An interval reaches z standard errors, in shares of the quotients, each way from the middle one.
 * It settles once that is short of the nearest quotient that spoils the verdict. `variance` is
 * that of such a share, for one round. */
static double rounds_to_settle(const struct quotients *all, double ratio, double risk,
                               double variance)
{
    double spoiling;
    if (ratio > 1 + VERDICT_MARGIN)
        spoiling = share_at_most(all, 1);
    else if (ratio < 1 - VERDICT_MARGIN)
        spoiling = 1 - share_at_most(all, nextafter(1, 0));
    else
        spoiling = fmax(share_at_most(all, 1 - VERDICT_MARGIN),
                        1 - share_at_most(all, 1 + VERDICT_MARGIN));
    /* Half a quotient stands for what the sample is too small to show. */
    double room = fmax(0.5 - spoiling, 0.5 / (double)count_of(all));
    return ceil(variance * pow(ranks_normal_bound(risk) / room, 2));
}

struct verdict verdict_median(const GArray *values, struct verdict_design design)
{
    if (values->len == 0)
        return verdict_none;
    g_autofree double *sorted = statistics_sorted(values);
    if (sorted[0] < 0)
        return verdict_none;
    struct quotients all = {sorted, &(double){1}, values->len, 1};
    double risk = VERDICT_RISK / MAX(design.candidates, 1);
    struct verdict verdict = estimate(
        &all, ranks_of_median((int)values->len, design.first_look, design.last_look, risk));
    verdict.pairs = values->len;
    if (verdict.kind == VERDICT_INCONCLUSIVE) {
        double fewest = ceil(log2(2 / risk));
        double needed = fmax(fewest, rounds_to_settle(&all, verdict.ratio, risk, 1.0 / 4));
        verdict.more_rounds = fmax(1, needed - values->len);
    }
    return verdict;
}

struct verdict verdict_paired(const GArray *candidate, const GArray *baseline,
                              struct verdict_design design)
{
    g_autoptr(GArray) ratios = statistics_paired_ratios(candidate, baseline);
    return verdict_median(ratios, design);
}

struct verdict verdict_unpaired(const GArray *candidate, const GArray *baseline, int candidates)
{
    if (candidate->len == 0 || baseline->len == 0)
        return verdict_none;
    g_autofree double *over = statistics_sorted(candidate);
    g_autofree double *under = statistics_sorted(baseline);
    if (over[0] < 0 || under[0] <= 0 || !isfinite(over[candidate->len - 1] / under[0]))
        return verdict_none;
    struct quotients all = {over, under, candidate->len, baseline->len};
    double risk = VERDICT_RISK / MAX(candidates, 1);
    struct verdict verdict =
        estimate(&all, ranks_of_pairs((int)candidate->len, (int)baseline->len, risk));
    if (verdict.kind == VERDICT_INCONCLUSIVE)
        verdict.more_rounds = fmax(1, rounds_to_settle(&all, verdict.ratio, risk, 1.0 / 6) -
                                          MIN(candidate->len, baseline->len));
    return verdict;
}

int verdict_sign(enum verdict_kind kind, enum metric_goal goal)
{
    int direction = (kind == VERDICT_HIGHER) - (kind == VERDICT_LOWER);
    return direction * ((goal == METRIC_HIGHER) - (goal == METRIC_LOWER));
}

const char *verdict_word(enum verdict_kind kind, enum metric_goal goal)
{
    static const char *const words[] = {[VERDICT_INCONCLUSIVE] = "inconclusive",
                                        [VERDICT_EQUIVALENT] = "equivalent",
                                        [VERDICT_LOWER] = "lower",
                                        [VERDICT_HIGHER] = "higher"};
    int sign = verdict_sign(kind, goal);
    return sign > 0 ? "better" : sign < 0 ? "worse" : words[kind];
}

bool verdict_regresses(struct verdict verdict, enum metric_goal goal, double fraction)
{
    return (goal == METRIC_LOWER && verdict.low > 1 + fraction) ||
           (goal == METRIC_HIGHER && verdict.high < 1 - fraction);
}
