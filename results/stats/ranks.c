#include "results/stats/ranks.h"

#include <glib.h>
#include <math.h>

/* ranks_of_median drops any state whose probability is below NEGLIGIBLE. The result is the same,
 * and n steps cost n^1.5 instead of n^2. */
static const double NEGLIGIBLE = 1e-20;
/* Above MOST_EXACT_PAIRS, ranks_of_pairs uses the normal approximation. At that size the error is
 * tiny, and can only widen the interval. */
enum { MOST_EXACT_PAIRS = 2500 };

/* Returns the share of the risk that may have been spent after `count` rounds (an alpha-spending
 * function). The final number of rounds is not known in advance, so each doubling of the rounds
 * gets an equal share. */
static double share_spent(int count, int first_look, int last_look)
{
    return (1 + log((double)count / first_look)) / (1 + log((double)last_look / first_look));
}

/* The number of values below the true median is distributed like the number of heads in fair coin
 * tosses. chance[k] is the probability of k heads so far. An interval of rank r lies wholly above
 * the true median if k < r. After each toss, the loop removes the lowest states for as long as
 * their total probability fits in the risk allowed so far. The lowest state left is the rank.
 * Only half of the risk is spent here; the other half covers intervals below the median. */
int ranks_of_median(int count, int first_look, int last_look, double risk)
{
    if (count < first_look || count > last_look)
        first_look = last_look = count;
    g_autofree double *chance = g_new0(double, (size_t)count + 2);
    chance[0] = 1;
    int low = 0, high = 0; /* The states from k = low to k = high have not been removed. */
    double spent = 0;
    for (int step = 1; step <= count; step++) {
        for (int below = ++high; below > low; below--)
            chance[below] = (chance[below] + chance[below - 1]) / 2;
        chance[low] /= 2;
        if (chance[high] < NEGLIGIBLE)
            chance[high--] = 0;
        double allowed =
            step < first_look ? 0 : risk / 2 * share_spent(step, first_look, last_look);
        while (chance[low] < NEGLIGIBLE || spent + chance[low] <= allowed)
            spent += chance[low++];
    }
    return low;
}

/* Counts the orderings of the two samples that give each value of the Mann-Whitney U. The counts
 * are the coefficients of a Gaussian binomial. */
static int64_t exact_rank_of_pairs(int fewer, int more, double risk)
{
    int half = fewer * more / 2;
    g_autofree double *orderings = g_new0(double, (size_t)half + 1);
    double all = orderings[0] = 1;
    for (int i = 1; i <= fewer; i++) {
        for (int u = half; u >= more + i; u--)
            orderings[u] -= orderings[u - more - i];
        for (int u = i; u <= half; u++)
            orderings[u] += orderings[u - i];
        all = all * (more + i) / i;
    }
    int rank = 0;
    for (double tail = 0; rank < half && tail + orderings[rank] <= all * risk / 2; rank++)
        tail += orderings[rank];
    return rank;
}

int64_t ranks_of_pairs(int count_a, int count_b, double risk)
{
    double pairs = (double)count_a * count_b;
    if (pairs <= MOST_EXACT_PAIRS)
        return exact_rank_of_pairs(MIN(count_a, count_b), MAX(count_a, count_b), risk);
    double deviation = sqrt(pairs * (1.0 + count_a + count_b) / 12);
    return (int64_t)fmax(0, floor(pairs / 2 + 0.5 - ranks_normal_bound(risk) * deviation));
}

double ranks_normal_bound(double risk)
{
    /* Apply Newton's method to the logarithm of the tail probability, which is nearly a
     * parabola. */
    double z = sqrt(-2 * log(risk));
    for (int i = 0; i < 6; i++) {
        double tail = erfc(z / M_SQRT2);
        z += log(tail / risk) * tail / (sqrt(2 / M_PI) * exp(-z * z / 2));
    }
    return z;
}
