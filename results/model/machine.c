#include "results/model/machine.h"

#include <math.h>

/* An upper bound on the kinds of core in a result file. */
enum { MOST_KINDS = 16 };

double machine_cpus(const struct run_context *run)
{
    double cpus = facts_number(&run->machine, "cpus");
    return isnan(cpus) ? NAN : fmin(cpus, facts_number(&run->fitness, "cpu_quota"));
}

/* Returns the CPUs of one kind, which the caller frees. Sets *speed to their speed as a share of
 * the fastest kind's. */
static GStrv cpus_of_kind(const struct run_context *run, int kind, double *speed)
{
    g_autofree char *cpus_key = g_strdup_printf("kind_%d_cpus", kind);
    g_autofree char *speed_key = g_strdup_printf("kind_%d_speed", kind);
    const char *list = facts_text(&run->machine, cpus_key);
    *speed = fmin(facts_number(&run->calibration, speed_key), 1);
    return g_strsplit(list ? list : "", ",", -1);
}

double machine_capacity(const struct run_context *run, double threads)
{
    double left = fmin(threads, machine_cpus(run)), capacity = 0, speed;
    for (int kind = MOST_KINDS; kind-- > 0;) {
        g_auto(GStrv) cpus = cpus_of_kind(run, kind, &speed);
        double taken = fmin(left, g_strv_length(cpus));
        capacity += taken * speed;
        left -= taken;
    }
    return capacity + left;
}

double machine_mean_speed(const struct run_context *run, GStrv cpus)
{
    double lost = 0, speed;
    for (int kind = 0; kind < MOST_KINDS; kind++) {
        g_auto(GStrv) of_kind = cpus_of_kind(run, kind, &speed);
        for (char **cpu = cpus; *cpu; cpu++)
            lost += g_strv_contains((const char *const *)of_kind, *cpu) ? 1 - speed : 0;
    }
    return 1 - lost / g_strv_length(cpus);
}
