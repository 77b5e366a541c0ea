#include "harness/plan/section.h"

#include "results/base/error.h"
#include "results/base/suggest.h"
#include "workloads/tasks/value.h"

#include <string.h>

const struct key section_keys[] = {
    [SECTION_POOL] = {.name = "pool"},
    [SECTION_WORKLOAD] = {.name = "workload"},
    [SECTION_SWEEP] = {.name = "sweep"},
    [SECTION_ROUNDS] = {"rounds", KEY_COUNT, offsetof(struct section, rounds), .min = 1,
                        MAX_ROUNDS},
    [SECTION_TIME] = {"time", KEY_DURATION, offsetof(struct section, time_ns), .min = 1e3, 3600e9},
    [SECTION_HORIZON] = {"horizon", KEY_DURATION, offsetof(struct section, horizon_ns), .min = 1e6,
                         3600e9},
    [SECTION_PIN] = {.name = "pin"},
    [SECTION_EXPECT] = {.name = "expect"},
    [SECTION_BUDGET] = {"budget", KEY_DURATION, offsetof(struct section, budget_ns), .min = 1e8,
                        7 * 86400e9},
    [SECTION_EXPLAIN] = {"explain", KEY_SWITCH, .offset = offsetof(struct section, explain)},
    [SECTION_TIMELINE] = {"timeline", KEY_SWITCH, .offset = offsetof(struct section, timeline)},
};

static void expectation_free(void *expectation)
{
    struct expectation *self = expectation;
    g_free(self->label);
    g_free(self->place);
    g_free(self);
}

struct section *section_new(void)
{
    struct section *section = g_new0(struct section, 1);
    section->pools = g_ptr_array_new_with_free_func(resolved_pool_free);
    section->workloads = g_ptr_array_new_with_free_func(resolved_workload_free);
    section->sweeps = g_ptr_array_new_with_free_func(resolved_sweep_free);
    section->expectations = g_ptr_array_new_with_free_func(expectation_free);
    return section;
}

void section_free(void *section)
{
    struct section *self = section;
    g_ptr_array_unref(self->pools);
    g_ptr_array_unref(self->workloads);
    g_ptr_array_unref(self->sweeps);
    g_ptr_array_unref(self->expectations);
    g_free(self->pin);
    g_free(self->pin_place);
    g_free(self);
}

const struct resolved_sweep *section_sweep(const struct section *section, const char *key)
{
    for (guint i = 0; i < section->sweeps->len; i++) {
        const struct resolved_sweep *resolved = resolved_sweep_at(section->sweeps, i);
        if (strcmp(resolved->sweep->key, key) == 0)
            return resolved;
    }
    return NULL;
}

const struct expectation *section_expectation(const struct section *section, const char *label)
{
    for (guint i = 0; i < section->expectations->len; i++) {
        const struct expectation *expectation = expectation_at(section, i);
        if (strcmp(expectation->label, label) == 0)
            return expectation;
    }
    return NULL;
}

static bool append(GPtrArray *list, void *resolved)
{
    if (resolved)
        g_ptr_array_add(list, resolved);
    return resolved != NULL;
}

static bool add_sweep(struct section *section, const char *text, struct sweep_rules rules,
                      const char *place, GError **error)
{
    struct resolved_sweep *resolved = resolved_sweep_new(text, rules, place, error);
    if (!append(section->sweeps, resolved))
        return false;
    return section_sweep(section, resolved->sweep->key) == resolved ||
           input_error(error, "%s: '%s' is swept twice; put its values in one list", place,
                       resolved->sweep->key);
}

void section_take_sweep(struct section *section, struct sweep *sweep, const char *place)
{
    struct resolved_sweep *resolved = g_new(struct resolved_sweep, 1);
    *resolved = (struct resolved_sweep){sweep, g_strdup(place)};
    g_ptr_array_add(section->sweeps, resolved);
}

static bool add_expectation(struct section *section, const char *text, const char *place,
                            GError **error)
{
    static const char *const statuses[] = {"hang", "crash", "wrong", NULL};
    /* Split at the last colon, since a label is often a spec with colons of its own. */
    const char *colon = strrchr(text, ':');
    if (!colon || colon == text || strchr(colon, '='))
        return input_error(error,
                           "%s: '%.80s' is not LABEL:STATUS; write a pool's label and then :hang, "
                           ":crash or :wrong",
                           place, text);
    g_autofree char *word = g_strstrip(g_strdup(colon + 1));
    int status = suggest_choice("status", word, statuses, error);
    if (status < 0) {
        g_prefix_error(error, "%s: ", place);
        return false;
    }
    g_autofree char *typed = g_strstrip(g_strndup(text, colon - text));
    const char *label = spec_unquote(typed);
    if (section_expectation(section, label))
        return input_error(error, "%s: '%.80s' is expected to fail twice; keep one", place, label);
    if (section->expectations->len == MAX_POOLS)
        return input_error(error, "%s: more than the limit of %d expected failures; split the run",
                           place, MAX_POOLS);
    struct expectation *expectation = g_new(struct expectation, 1);
    *expectation =
        (struct expectation){g_strdup(label), status_named(statuses[status]), g_strdup(place)};
    return append(section->expectations, expectation);
}

bool section_add(struct section *section, enum section_key key, const char *text,
                 struct sweep_rules rules, const char *place, GError **error)
{
    if ((key == SECTION_ROUNDS && section->rounds) || (key == SECTION_TIME && section->time_ns) ||
        (key == SECTION_HORIZON && section->horizon_ns) || (key == SECTION_PIN && section->pin) ||
        (key == SECTION_BUDGET && section->budget_ns))
        return input_error(error, "%s: this setting already has a value; keep one", place);
    switch (key) {
    case SECTION_POOL:
        if (section->pools->len == MAX_POOLS)
            return input_error(error, "%s: more than the limit of %d pools; split the run", place,
                               MAX_POOLS);
        return append(section->pools, resolved_pool_new(text, place, error));
    case SECTION_WORKLOAD:
        return append(section->workloads, resolved_workload_new(text, place, error));
    case SECTION_SWEEP:
        return add_sweep(section, text, rules, place, error);
    case SECTION_EXPECT:
        return add_expectation(section, text, place, error);
    case SECTION_PIN:
        section->pin = g_strdup(text);
        section->pin_place = g_strdup(place);
        return true;
    default:
        if (value_parse(&section_keys[key], text, section, error))
            return true;
        g_prefix_error(error, "%s: ", place);
        return false;
    }
}
