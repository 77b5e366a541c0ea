#include "workloads/tasks/distribution.h"

#include "workloads/tasks/random.h"

/* A lognormal draw is capped at this many sigmas above the median, so that a long task can be told
 * from a hang. The cap affects 3 draws in 10 million. */
#define HIGHEST_SIGMAS 5.0

struct key_law distribution_law(const struct key_distribution *from, int class_index)
{
    if (from->shape == KEY_MIX)
        return from->classes[class_index].law;
    return (struct key_law){from->shape, from->mean_ns, from->half_width_ns, from->sigma};
}

static double lognormal_at(struct key_law law, double sigmas)
{
    return law.mean_ns * exp(law.sigma * (fmin(sigmas, HIGHEST_SIGMAS) - law.sigma / 2));
}

int distribution_pick_class(const struct key_distribution *mix, uint64_t bits)
{
    double rest = random_fraction(bits);
    int index = 0;
    while (index + 1 < mix->class_count && rest >= mix->classes[index].share)
        rest -= mix->classes[index++].share;
    return index;
}

double distribution_draw_ns(const struct key_distribution *from, int class_index, uint64_t bits)
{
    struct key_law law = distribution_law(from, class_index);
    switch (law.shape) {
    case KEY_EXPONENTIAL:
        return law.mean_ns * random_exponential(bits);
    case KEY_UNIFORM:
        return law.mean_ns + law.half_width_ns * (2 * random_fraction(bits) - 1);
    case KEY_LOGNORMAL:
        return lognormal_at(law, random_normal(bits));
    default:
        return law.mean_ns;
    }
}

double distribution_longest_ns(const struct key_distribution *from)
{
    double longest = 0;
    for (int i = 0; i < (from->shape == KEY_MIX ? from->class_count : 1); i++) {
        struct key_law law = distribution_law(from, i);
        /* For every shape but the lognormal, UINT64_MAX gives the largest draw. */
        longest =
            fmax(longest, law.shape == KEY_LOGNORMAL ? lognormal_at(law, HIGHEST_SIGMAS)
                                                     : distribution_draw_ns(from, i, UINT64_MAX));
    }
    return longest;
}
