#include "harness/machine/speed.h"

#include "workloads/tasks/task.h"

#include <math.h>
#include <sched.h>

/* Returns the steps per microsecond on a CPU of that kind, or 0 if no allowed CPU is of that
 * kind. */
static double calibrate_kind(const struct topology *topology, int kind)
{
    for (const struct cpu *cpu = topology->cpus; cpu < topology->cpus + topology->cpu_count;
         cpu++) {
        if (cpu->kind != kind)
            continue;
        cpu_set_t mask;
        CPU_ZERO(&mask);
        CPU_SET(cpu->os_index, &mask);
        sched_setaffinity(0, sizeof mask, &mask);
        return task_calibrate();
    }
    return 0;
}

struct speed speed_measure(const struct topology *topology)
{
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    int fastest = topology_kinds(topology) - 1;
    struct speed speed = {.steps_per_us = calibrate_kind(topology, fastest)};
    for (int kind = 0; kind < fastest; kind++) {
        speed.of_kind[kind] = calibrate_kind(topology, kind) / speed.steps_per_us;
        speed.of_kind[fastest] = 1;
    }
    sched_setaffinity(0, sizeof allowed, &allowed);
    return speed;
}

void speed_record(struct speed speed, struct facts *calibration)
{
    facts_put_number(calibration, "work_steps_per_us", speed.steps_per_us);
    for (int kind = 0; kind < MAX_CPU_KINDS; kind++) {
        g_autofree char *key = g_strdup_printf("kind_%d_speed", kind);
        if (speed.of_kind[kind] > 0)
            facts_put_number(calibration, key, speed.of_kind[kind]);
    }
}

struct speed speed_recall(const struct facts *calibration)
{
    struct speed speed = {.steps_per_us = facts_number(calibration, "work_steps_per_us")};
    for (int kind = 0; kind < MAX_CPU_KINDS; kind++) {
        g_autofree char *key = g_strdup_printf("kind_%d_speed", kind);
        speed.of_kind[kind] = fmax(facts_number(calibration, key), 0);
    }
    return speed;
}
