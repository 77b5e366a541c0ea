#include "results/model/machine.h"

#include <math.h>

/* More kinds of core than any result file has. */
enum { MOST_KINDS = 16 };

double machine_cpus(const struct run_context *run)
{
    double cpus = facts_number(&run->machine, "cpus");
    return isnan(cpus) ? NAN : fmin(cpus, facts_number(&run->fitness, "cpu_quota"));
}

double machine_capacity(const struct run_context *run, double threads, bool slow_first)
{
    double left = fmin(threads, machine_cpus(run)), capacity = 0;
    for (int i = 0; i < MOST_KINDS; i++) {
        int kind = slow_first ? i : MOST_KINDS - 1 - i;
        g_autofree char *cpus_key = g_strdup_printf("kind_%d_cpus", kind);
        g_autofree char *speed_key = g_strdup_printf("kind_%d_speed", kind);
        const char *list = facts_text(&run->machine, cpus_key);
        g_auto(GStrv) cpus = g_strsplit(list ? list : "", ",", -1);
        double taken = fmin(left, g_strv_length(cpus));
        capacity += taken * fmin(facts_number(&run->calibration, speed_key), 1);
        left -= taken;
    }
    return capacity + left;
}
