#include "results/model/case.h"

static const char *const names[] = {
    [TOPIC_NONE] = "none",       [TOPIC_OVERHEAD] = "overhead",   [TOPIC_THROUGHPUT] = "throughput",
    [TOPIC_LATENCY] = "latency", [TOPIC_CREATION] = "creation",   [TOPIC_REJECTION] = "rejection",
    [TOPIC_FUTURES] = "futures", [TOPIC_FORK_JOIN] = "fork-join", [TOPIC_JOIN] = "join",
    [TOPIC_CPU] = "cpu",         [TOPIC_MEMORY] = "memory",       [TOPIC_OVERLOAD] = "overload",
};

const char *topic_name(enum topic topic)
{
    return names[topic];
}

enum topic topic_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_strcmp0(name, names[i]) == 0)
            return (enum topic)i;
    return TOPIC_NONE;
}
