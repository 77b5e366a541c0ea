#include "harness/check/property.h"

#include "pools/managed.h"

const struct property *const properties[] = {
    &property_exactly_once, &property_many_producers, &property_wake_up, &property_concurrency,
    &property_nesting,      &property_idle,           &property_destroy, &property_thread_leak,
    &property_two_pools,    &property_join,           &property_for,     NULL,
};

const char *property_obstacle(const struct property *property, const struct pool_design *design)
{
    unsigned abilities = design->abilities;
    unsigned lacking = property->needs & ~abilities;
    unsigned barring = property->barred_by & abilities;
    if ((abilities & POOL_FORK_JOIN_ONLY) && !property->forks)
        return "it runs only joins and loops";
    if (lacking & POOL_THREADS)
        return "it has no threads";
    if (lacking & POOL_SIZED)
        return "it has no size";
    if (barring & POOL_ONE_SUBMITTER)
        return "only the thread that created it may submit";
    if (barring & POOL_ONE_PER_PROCESS)
        return "a process has one such pool, whose threads outlive destroy";
    const struct managed_pool *managed = managed_pool_of(design);
    if ((property->barred_by & POOL_ONE_PER_PROCESS) && managed && managed->traits.shares_threads)
        return "its pools share the runtime's threads, which outlive destroy";
    return NULL;
}
