#include "results/file/format_1.h"

#include "results/model/metrics.h"

#include <math.h>
#include <string.h>

/* A case's name is WORKLOAD/KEY=VALUE/..., sorted by key. A value may be a path that contains
 * slashes. So a slash ends the value only if KEY= follows, with a key that sorts after the current
 * one. */
static const char *end_of_value(const char *value, const char *key)
{
    const char *slash = strchr(value, '/');
    for (; slash; slash = strchr(slash + 1, '/')) {
        size_t length = strspn(slash + 1, "abcdefghijklmnopqrstuvwxyz0123456789-_");
        if (length && slash[1 + length] == '=' && strncmp(slash + 1, key, length) > 0)
            return slash;
    }
    return value + strlen(value);
}

struct case_id format_1_case_id(const char *name)
{
    const char *at = name + strcspn(name, "/");
    g_autofree char *workload = g_strndup(name, at - name);
    struct case_id id = {.workload = g_intern_string(workload)};
    for (const char *equals; (equals = strchr(at, '='));) {
        g_autofree char *key = g_strndup(at + 1, equals - at - 1);
        at = end_of_value(equals + 1, key);
        g_autofree char *value = g_strndup(equals + 1, at - equals - 1);
        facts_append(&id.assignments, (struct fact){key, FACT_TEXT, NAN, value});
    }
    return id;
}

static const struct {
    const char *workload;
    struct traits traits;
} known[] = {
    {"flood", {.topic = TOPIC_THROUGHPUT}},
    {"fanout", {.topic = TOPIC_THROUGHPUT}},
    {"burst", {.topic = TOPIC_LATENCY, .paced = true}},
    {"pingpong", {.topic = TOPIC_LATENCY, .times_tasks = true, .producers_wait = true}},
    {"open", {TOPIC_LATENCY, METRIC_LATENCY_P99_NS, .paced = true, .times_tasks = true}},
    {"closed", {TOPIC_LATENCY, METRIC_LATENCY_P99_NS, .times_tasks = true}},
    {"trace",
     {TOPIC_LATENCY, METRIC_LATENCY_P99_NS, .paced = true, .times_tasks = true, .replays = true}},
    {"lifecycle", {.topic = TOPIC_CREATION, .unit = "pool"}},
    {"saturate", {.topic = TOPIC_REJECTION, .unit = "rejection"}},
};

struct traits format_1_traits(const struct case_id *id)
{
    struct traits traits = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (strcmp(id->workload, known[i].workload) == 0)
            traits = known[i].traits;
    if (g_strcmp0(facts_text(&id->assignments, "phase"), "grow") == 0)
        traits.unit = "thread";
    traits.headline = traits.headline ? traits.headline : METRIC_REAL_TIME;
    traits.unit = traits.unit ? traits.unit : "task";
    return traits;
}

const char *format_1_runs_on(const char *design)
{
    return g_str_equal(design, "inline")  ? "caller"
           : g_str_equal(design, "spawn") ? "new-thread"
                                          : "workers";
}
