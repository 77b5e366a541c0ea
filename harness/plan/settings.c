#include "harness/plan/settings.h"

#include "workloads/tasks/value.h"

#include <math.h>

static void put_value(struct facts *facts, const struct key *key, const void *source)
{
    struct value value = value_load(key, source);
    if (key->type == KEY_DISTRIBUTION && value.field.distribution.shape != KEY_CONSTANT) {
        g_autofree char *name = g_strconcat(key->name, "_distribution", NULL);
        g_autofree char *text = distribution_text(&value.field.distribution);
        facts_put_text(facts, name, text);
    }
    switch (key->type) {
    case KEY_COUNT:
    case KEY_BYTES:
    case KEY_DURATION:
    case KEY_DISTRIBUTION:
        facts_put_count(facts, key->name, llround(value_number(key, source)));
        break;
    case KEY_RATE:
    case KEY_FACTOR:
    case KEY_PERCENT:
        facts_put_number(facts, key->name, value.field.real);
        break;
    case KEY_SWITCH:
        facts_put_switch(facts, key->name, value.field.on);
        break;
    case KEY_CHOICE:
        facts_put_text(facts, key->name, key->choices[value.field.count]);
        break;
    case KEY_TEXT:
        facts_put_text(facts, key->name, value.field.text);
        break;
    }
}

/* Returns whether to record the key. For a time, share or factor that has no default, 0 means
 * "off", so the key is left out. */
static bool applies(const struct key *key, const void *source)
{
    return key->fallback || key->type == KEY_TEXT || key->type == KEY_COUNT ||
           value_number(key, source) != 0;
}

void settings_of_workload(const struct case_pool *case_pool, struct facts *facts)
{
    for (const struct key *key = workload_common_keys; key->name; key++)
        if (key->fallback || value_number(key, &case_pool->setting.params) != 0)
            put_value(facts, key, &case_pool->setting.params);
    for (const struct key *key = case_pool->workload->keys; key && key->name; key++)
        if (applies(key, &case_pool->setting.params))
            put_value(facts, key, &case_pool->setting.params);
}

void settings_of_pool(const struct case_pool *case_pool, struct facts *facts)
{
    struct pool_config config = case_pool->setting.config;
    if (config.queue == POOL_QUEUE_HANDOFF)
        config.capacity = 0;
    if (case_pool->setting.design->abilities & POOL_SIZED)
        facts_put_count(facts, "workers", config.max);
    for (const struct key *key = pool_keys; key->name; key++)
        if (source_has_builtin_key(case_pool->source, key->name) && applies(key, &config))
            put_value(facts, key, &config);
    for (guint i = 0; i < case_pool->own_settings->len; i++) {
        const struct assignment *own = assignment_at(case_pool->own_settings, i);
        facts_put_text(facts, own->key, own->value);
    }
    facts_put_number(facts, "handicap", case_pool->handicap);
}
