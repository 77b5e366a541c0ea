/* Decides which allocations and thread starts fail. */
#include "pools/tests/explore/sim/parts.h"

#include <glib.h>

static struct plan {
    bool enabled;
    int first;        /* The call that fails, counted from 0. */
    unsigned lasting; /* The resources that stay short from then on. */
    int calls;
    bool faulted;
} plan;

static struct sim_site failed_sites[256];
static size_t failed_site_count;

void faults_reset(bool enabled, uint64_t seed)
{
    plan = (struct plan){
        .enabled = enabled,
        .first = (int)(seed % SIM_FAULT_CALLS),
        .lasting = seed / SIM_FAULT_CALLS & (SIM_MEMORY | SIM_THREAD),
    };
}

bool sim_site_has_failed(const char *file, int line)
{
    for (size_t i = 0; i < failed_site_count; i++)
        if (failed_sites[i].line == line && g_str_has_suffix(failed_sites[i].file, file))
            return true;
    return false;
}

bool sim_fault(enum sim_resource resource, struct sim_site site)
{
    if (!plan.enabled)
        return false;
    int call = plan.calls++;
    if (call >= SIM_FAULT_CALLS && !plan.faulted)
        sim_fail("the script makes more calls than can be failed; raise SIM_FAULT_CALLS");
    if (call < plan.first || (call > plan.first && !(plan.lasting & resource)))
        return false;
    if (!sim_site_has_failed(site.file, site.line)) {
        CHECK(failed_site_count < G_N_ELEMENTS(failed_sites));
        failed_sites[failed_site_count++] = site;
    }
    plan.faulted = true;
    return true;
}

bool sim_has_faulted(void)
{
    return plan.faulted;
}
