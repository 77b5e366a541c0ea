#include "harness/check/jitter.h"

#include "workloads/runtime/timing.h"
#include "workloads/tasks/random.h"

#include <sched.h>

int64_t jitter_draw_ns(uint64_t bits, double shortest_ns, double longest_ns)
{
    return (int64_t)(shortest_ns * pow(longest_ns / shortest_ns, random_fraction(bits)));
}

void jitter_leave_cpu(int cpu)
{
    cpu_set_t allowed;
    if (sched_getcpu() != cpu || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR(cpu, &others);
    /* Narrowing the affinity mask moves the thread. Restore the mask at once, or the pool's new
     * threads would inherit the narrow one. */
    if (sched_setaffinity(0, sizeof others, &others) == 0)
        sched_setaffinity(0, sizeof allowed, &allowed);
}

void jitter_spin_until(int64_t moment)
{
    while (timing_now() < moment)
        continue;
}
