#include "harness/catalog/planted.h"

#include "workloads/runtime/timing.h"

#include <glib.h>
#include <string.h>

#define MS INT64_C(1000000)

enum fault { SOUND, PAUSES, AGES, FAULTS };

static const struct pool_design designs[FAULTS];

struct planted_pool {
    struct pool pool;
    int64_t created; /* The time of the pool's creation; it never changes. */
};

static void spin_until(int64_t time)
{
    while (timing_now() < time)
        continue;
}

static int execute(struct pool *pool, pool_task_fn task, void *arg)
{
    enum fault fault = (enum fault)(pool->design - designs);
    int64_t start = timing_now();
    task(arg);
    int64_t end = timing_now();
    int64_t age = end - ((struct planted_pool *)pool)->created;
    int64_t to_next_period = PLANTED_PERIOD_MS * MS - age % (PLANTED_PERIOD_MS * MS);
    if (fault == PAUSES && to_next_period <= PLANTED_PAUSE_MS * MS)
        spin_until(end + to_next_period);
    if (fault == AGES && age > PLANTED_PERIOD_MS * MS)
        spin_until(end + (end - start));
    return 0;
}

static int create(const struct pool_design *design, const struct pool_config *config,
                  struct pool **created)
{
    (void)config;
    struct planted_pool *planted = g_new(struct planted_pool, 1);
    *planted = (struct planted_pool){{execute, design}, timing_now()};
    *created = &planted->pool;
    return 0;
}

static void destroy(struct pool *pool)
{
    g_free(pool);
}

static const char *const no_keys[] = {NULL};
#define PLANTED(text)                                                                 \
    {                                                                                 \
        .name = (text), .summary = "For selftest", .keys = no_keys, .create = create, \
        .destroy = destroy                                                            \
    }
static const struct pool_design designs[FAULTS] = {
    [SOUND] = PLANTED("selftest-sound"),
    [PAUSES] = PLANTED("selftest-pauses"),
    [AGES] = PLANTED("selftest-ages"),
};

const struct pool_design *planted_find(const char *name)
{
    for (int i = 0; i < FAULTS; i++)
        if (strcmp(designs[i].name, name) == 0)
            return &designs[i];
    return NULL;
}
