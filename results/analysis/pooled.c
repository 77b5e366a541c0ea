/* A sign test has no interval at all for a dozen rounds once a hundred pairs share the risk,
 * however far apart two pools are. So the spread of each case's middle rounds gives the standard
 * error of its median, and the errors of the cases add as independent ones do. */
#include "results/analysis/pooled.h"

#include "results/stats/ranks.h"
#include "results/stats/statistics.h"

#include <math.h>

/* In each case, and in all together; the second is what a sign test needs at 99%. */
enum { FEWEST_ROUNDS = 3, FEWEST_IN_ALL = 8 };

/* Of the logarithms of the cases' paired ratios. */
struct sums {
    size_t cases, rounds;
    double medians, variances;
    double estimates, long_medians; /* The interval is about the medians, and must hold these. */
    double doubts; /* The variances' squares over their gaps, for Satterthwaite's formula. */
};

static double median_logarithm(const GArray *ratios)
{
    g_autofree double *sorted = round_values_sorted(ratios);
    return (log(sorted[(ratios->len - 1) / 2]) + log(sorted[ratios->len / 2])) / 2;
}

static void add_case(struct sums *sums, struct pooled_case each)
{
    g_autoptr(GArray) ratios = statistics_paired_ratios(each.candidate, each.baseline);
    g_autoptr(GArray) long_ratios = round_values_of_length(ratios, false);
    bool disagree = long_ratios->len &&
                    (round_values_disagree(each.candidate) || round_values_disagree(each.baseline));
    if (disagree && long_ratios->len >= FEWEST_IN_ALL) {
        g_array_unref(ratios);
        ratios = g_array_ref(long_ratios);
    }
    int count = (int)ratios->len;
    if (count == 0)
        return;
    g_autofree double *sorted = round_values_sorted(ratios);
    sums->cases++;
    sums->rounds += ratios->len;
    double median = median_logarithm(ratios);
    sums->medians += median;
    double long_median = long_ratios->len ? median_logarithm(long_ratios) : median;
    sums->long_medians += long_median;
    sums->estimates += each.percentile_ratio > 0 ? log(each.percentile_ratio)
                       : disagree                ? long_median
                                                 : median;

    /* Wide enough to be steady, but from eight rounds on, one wild round never counts. */
    int skipped = MAX(count >= FEWEST_IN_ALL, (int)((count - 1) / 2.0 - 1.25 * sqrt(count)));
    int gaps = count - 1 - 2 * skipped;
    double spread = count < FEWEST_ROUNDS ? NAN : log(sorted[skipped + gaps] / sorted[skipped]);
    double variance = pow(spread / gaps * (count + 1) / 2, 2) / (count + 2);
    sums->variances += variance;
    sums->doubts += variance * variance / gaps;
}

static struct sums add_cases(const struct pooled_case *cases, size_t count)
{
    struct sums sums = {0};
    for (size_t i = 0; i < count; i++)
        add_case(&sums, cases[i]);
    return sums;
}

/* Like Student's t, for an error that is estimated from gaps between sorted values. Those are
 * exponential, so the estimate is the true error times a gamma variable. */
static double errors_each_way(double gaps, double risk)
{
    enum { POINTS = 64, HALVINGS = 20 };
    double scales[POINTS], weights[POINTS], total = 0;
    double from = -8 / sqrt(gaps) - 20 / gaps, to = 6 / sqrt(gaps);
    for (int i = 0; i < POINTS; i++) {
        double logarithm = from + (to - from) * i / (POINTS - 1);
        scales[i] = exp(logarithm);
        total += weights[i] = exp(gaps * (1 + logarithm - scales[i]));
    }
    double low = 1, high = 1e6;
    for (int step = 0; step < HALVINGS; step++) {
        double middle = sqrt(low * high), missed = 0;
        for (int i = 0; i < POINTS; i++)
            missed += weights[i] * erfc(middle * scales[i] / M_SQRT2);
        *(missed > risk * total ? &low : &high) = middle;
    }
    return high;
}

/* A random walk that is watched from the first look to the last crosses a bound of z errors about
 * 1 + z^2 / 2 * ln(last / first) times as often as one that is looked at once. */
static double risk_of_one_look(struct verdict_design design)
{
    double shared = VERDICT_RISK / MAX(design.candidates, 1), risk = shared;
    if (design.first_look < 1 || design.last_look <= design.first_look)
        return risk;
    double span = log((double)design.last_look / design.first_look);
    for (int step = 0; step < 2; step++)
        risk = shared / (1 + pow(ranks_normal_bound(risk), 2) / 2 * span);
    return risk;
}

double pooled_ratio(const struct pooled_case *cases, size_t count)
{
    struct sums sums = add_cases(cases, count);
    return exp(sums.estimates / (double)sums.cases);
}

struct verdict pooled_verdict(const struct pooled_case *cases, size_t count,
                              struct verdict_design design)
{
    /* One case has an exact interval. Where that decides, or where it is the very one in the case's
     * table, the ranking must not say otherwise. */
    struct verdict verdict = verdict_none;
    if (count == 1) {
        verdict = verdict_paired(cases->candidate, cases->baseline, design);
        if (cases->percentile_ratio > 0)
            verdict = verdict_centre_on(verdict, cases->percentile_ratio, design.margin);
        if (verdict.kind != VERDICT_INCONCLUSIVE || design.candidates <= 1)
            return verdict;
    }
    struct sums sums = add_cases(cases, count);
    verdict = verdict_none;
    verdict.ratio = exp(sums.estimates / (double)sums.cases);
    verdict.pairs = sums.rounds;
    if (sums.rounds < FEWEST_IN_ALL || !isfinite(sums.variances))
        return verdict;
    double gaps = sums.doubts > 0 ? sums.variances * sums.variances / sums.doubts : 1;
    double reach = exp(errors_each_way(gaps, risk_of_one_look(design)) * sqrt(sums.variances) /
                       (double)sums.cases);
    double median = exp(sums.medians / (double)sums.cases);
    verdict.low = fmin(median / reach, verdict.ratio);
    verdict.high = fmax(median * reach, verdict.ratio);
    return verdict_cover(verdict, exp(sums.long_medians / (double)sums.cases), design.margin);
}
