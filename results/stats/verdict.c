#include "results/stats/verdict.h"

#include "results/stats/ranks.h"
#include "results/stats/statistics.h"

#include <math.h>

const struct verdict verdict_none = {.ratio = NAN, .low = NAN, .high = NAN, .more_rounds = NAN};
const struct verdict verdict_same = {1, 1, 1, VERDICT_EQUIVALENT, .more_rounds = NAN};

/* TINY replaces a zero in a sample, so that 0/0 is 1 and every quotient is finite. */
static const double TINY = 1e-150;
/* An unpaired comparison needs this many values in each sample. A smaller sample says too little
 * about its own spread to give an interval. */
enum { FEWEST_UNPAIRED = 5 };

/* Represents all the quotients over[i] / under[j] without storing them. Both arrays are sorted. No
 * value of `over` is negative, and every value of `under` is positive. */
struct quotients {
    const double *over, *under;
    size_t over_count, under_count;
};

/* Describes how a bound divides the quotients. */
struct split {
    int64_t at_most;     /* The number of quotients that do not exceed the bound. */
    double below, above; /* The nearest quotient on each side of the bound. */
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

/* Returns the rank-th smallest quotient. Ranks count from 1. */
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

enum verdict_kind verdict_judge(double low, double high, double margin)
{
    if (low >= 1 / (1 + margin) && high <= 1 + margin)
        return VERDICT_EQUIVALENT;
    return low > 1 ? VERDICT_HIGHER : high < 1 ? VERDICT_LOWER : VERDICT_INCONCLUSIVE;
}

struct verdict verdict_invert(struct verdict verdict)
{
    struct verdict inverse = verdict;
    inverse.ratio = 1 / verdict.ratio;
    inverse.low = 1 / verdict.high;
    inverse.high = 1 / verdict.low;
    if (verdict_differs(verdict))
        inverse.kind = verdict.kind == VERDICT_LOWER ? VERDICT_HIGHER : VERDICT_LOWER;
    return inverse;
}

bool verdict_differs(struct verdict verdict)
{
    return verdict.kind == VERDICT_LOWER || verdict.kind == VERDICT_HIGHER;
}

bool verdict_may_be_slight(struct verdict verdict, double margin)
{
    return verdict_differs(verdict) && verdict.low < 1 + margin && verdict.high > 1 / (1 + margin);
}

static double undo_tiny(double quotient)
{
    return quotient > 1e60 ? INFINITY : quotient < 1e-60 ? 0 : quotient;
}

static struct verdict estimate(const struct quotients *all, int64_t rank, double margin)
{
    int64_t count = count_of(all);
    double lower = quotient_of_rank(all, (count + 1) / 2);
    double upper = quotient_of_rank(all, count / 2 + 1);
    struct verdict verdict = verdict_none;
    /* Take the geometric mean of the two middle quotients, so that swapping the pools gives the
     * reciprocal. */
    verdict.ratio =
        undo_tiny(lower == upper ? lower : sqrt(fmax(lower, TINY)) * sqrt(fmin(upper, 1 / TINY)));
    if (rank > 0) {
        verdict.low = undo_tiny(quotient_of_rank(all, rank));
        verdict.high = undo_tiny(quotient_of_rank(all, count + 1 - rank));
    }
    verdict.kind = verdict_judge(verdict.low, verdict.high, margin);
    return verdict;
}

struct verdict verdict_median(const GArray *values, struct verdict_design design)
{
    if (values->len == 0)
        return verdict_none;
    g_autofree double *sorted = round_values_sorted(values);
    if (sorted[0] < 0)
        return verdict_none;
    struct quotients all = {sorted, &(double){1}, values->len, 1};
    double risk = VERDICT_RISK / MAX(design.candidates, 1);
    struct verdict verdict =
        estimate(&all, ranks_of_median((int)values->len, design.first_look, design.last_look, risk),
                 design.margin);
    verdict.pairs = values->len;
    return verdict;
}

struct verdict verdict_cover(struct verdict verdict, double ratio, double margin)
{
    if (isnan(verdict.low) || isnan(ratio))
        return verdict;
    verdict.low = fmin(verdict.low, ratio);
    verdict.high = fmax(verdict.high, ratio);
    verdict.kind = verdict_judge(verdict.low, verdict.high, margin);
    return verdict;
}

struct verdict verdict_centre_on(struct verdict verdict, double ratio, double margin)
{
    if (isnan(verdict.ratio) || isnan(ratio))
        return verdict;
    verdict.ratio = ratio;
    return verdict_cover(verdict, ratio, margin);
}

/* Forecasts how many more rounds will settle a verdict that has too few rounds for an interval.
 * Returns NAN unless the ratios lie close together and far outside the margin. In that case the
 * first interval will settle the verdict. */
static double rounds_to_settle(const GArray *ratios, struct verdict_design design)
{
    enum { FEWEST_TO_FORECAST = 3 };
    if (ratios->len < FEWEST_TO_FORECAST)
        return NAN;
    g_autofree double *sorted = round_values_sorted(ratios);
    double lowest = log(sorted[0]), highest = log(sorted[ratios->len - 1]);
    double clearance = fmax(lowest, -highest) - log(1 + design.margin);
    double fewest = ceil(log2(2 * MAX(design.candidates, 1) / VERDICT_RISK));
    return clearance > highest - lowest ? fmax(1, fewest - ratios->len) : NAN;
}

struct verdict verdict_paired(const GArray *candidate, const GArray *baseline,
                              struct verdict_design design)
{
    g_autoptr(GArray) ratios = statistics_paired_ratios(candidate, baseline);
    struct verdict verdict = verdict_median(ratios, design);
    if (isnan(verdict.low))
        verdict.more_rounds = rounds_to_settle(ratios, design);
    g_autoptr(GArray) long_ratios = round_values_of_length(ratios, false);
    if (long_ratios->len == ratios->len)
        return verdict;
    struct verdict of_long = verdict_median(long_ratios, design);
    if (long_ratios->len == 0)
        return verdict;
    bool disagree = round_values_disagree(candidate) || round_values_disagree(baseline);
    bool outside = of_long.ratio < verdict.low || of_long.ratio > verdict.high;
    if ((disagree || outside) && !isnan(of_long.low) && (int)long_ratios->len >= design.first_look)
        return of_long;
    if (!disagree)
        return verdict_cover(verdict, of_long.ratio, design.margin);
    /* The estimate comes from the long rounds, but they are too few for an interval of their own.
     * So take the interval of all the rounds, shift it to the long rounds' ratio, and report an
     * interval that covers both the original and the shifted one. */
    double shift = of_long.ratio / verdict.ratio;
    verdict =
        verdict_cover(verdict, shift * (shift > 1 ? verdict.high : verdict.low), design.margin);
    verdict = verdict_centre_on(verdict, of_long.ratio, design.margin);
    verdict.more_rounds = NAN;
    if (verdict.kind == VERDICT_INCONCLUSIVE && !isnan(rounds_to_settle(long_ratios, design)))
        verdict.more_rounds =
            fmax(rounds_to_settle(long_ratios, design), design.first_look - (int)long_ratios->len);
    return verdict;
}

/* Multiplies each of `values` by `scale`, and finds the fraction of `others` that lie below it.
 * Returns the variance of those fractions. */
static double placement_variance(const double *values, size_t count, double scale,
                                 const double *others, size_t other_count)
{
    double sum = 0, squares = 0;
    for (size_t i = 0, below = 0; i < count; i++) {
        while (below < other_count && others[below] < values[i] * scale)
            below++;
        double share = (double)below / (double)other_count;
        sum += share;
        squares += share * share;
    }
    return squares / (double)count - pow(sum / (double)count, 2);
}

/* Returns the rank of an unpaired interval. The Mann-Whitney rank assumes that both samples have
 * the same spread. If a short, noisy run is compared with a long, quiet run, that interval misses
 * the true ratio ten times too often. So widen the interval by the ratio of the Brunner-Munzel
 * standard error to the Mann-Whitney one. */
static int64_t rank_for_any_spread(const struct quotients *all, double risk)
{
    /* A widening factor (`excess`) below this may be due to chance. In that case the rank stays at
     * least 1, so that the verdict keeps an interval. */
    static const double CHANCE_EXCESS = 1.2;
    double n = (double)all->over_count, m = (double)all->under_count;
    int64_t rank = ranks_of_pairs((int)n, (int)m, risk);
    if (rank == 0 || fmin(n, m) < FEWEST_UNPAIRED)
        return 0;
    double ratio = quotient_of_rank(all, (count_of(all) + 1) / 2);
    double variance =
        placement_variance(all->over, all->over_count, 1 / ratio, all->under, all->under_count) /
            n +
        placement_variance(all->under, all->under_count, ratio, all->over, all->over_count) / m;
    double excess = sqrt(fmax(1, variance / ((n + m + 1) / (12 * n * m))));
    double middle = (n * m + 1) / 2;
    double widened = floor(middle - (middle - (double)rank) * excess);
    return (int64_t)fmax(widened, excess < CHANCE_EXCESS);
}

/* Returns the values in sorted order, clamped to [TINY, 1 / TINY]. Returns NULL if there are no
 * values or if any is negative. */
static double *sorted_above_zero(const GArray *values)
{
    g_autofree double *sorted = round_values_sorted(values);
    if (values->len == 0 || sorted[0] < 0)
        return NULL;
    for (guint i = 0; i < values->len; i++)
        sorted[i] = fmin(fmax(sorted[i], TINY), 1 / TINY);
    return g_steal_pointer(&sorted);
}

struct verdict verdict_unpaired(const GArray *candidate, const GArray *baseline,
                                struct verdict_design design)
{
    g_autoptr(GArray) ours = round_values_that_count(candidate),
                      theirs = round_values_that_count(baseline);
    g_autofree double *over = sorted_above_zero(ours);
    g_autofree double *under = sorted_above_zero(theirs);
    if (!over || !under)
        return verdict_none;
    struct quotients all = {over, under, ours->len, theirs->len};
    double risk = VERDICT_RISK / MAX(design.candidates, 1);
    return estimate(&all, rank_for_any_spread(&all, risk), design.margin);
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
