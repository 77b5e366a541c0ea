/* Turns JMeter's samples into requests, for both CSV and XML. Some samples are not requests, and
 * the timestamps may mark either starts or ends. A parent sample sums up its children, as a page
 * does its images. JMeter calls the children sub-results. */
#ifndef WORKLOADS_TRACES_FORMATS_JMETER_SAMPLES_H
#define WORKLOADS_TRACES_FORMATS_JMETER_SAMPLES_H

#include "workloads/traces/trace_builder.h"

enum jmeter_field {
    JMETER_STAMP,
    JMETER_ELAPSED,
    JMETER_LABEL,
    JMETER_MESSAGE,
    JMETER_THREAD,
    JMETER_HOST,
    JMETER_URL,
    JMETER_LATENCY,
    JMETER_IDLE,
    JMETER_COUNT,
    JMETER_FIELDS
};

struct jmeter_name {
    const char *column, *attribute;
};

extern const struct jmeter_name jmeter_names[JMETER_FIELDS];

typedef struct jmeter JMeter;

struct jmeter *jmeter_new(struct trace_builder *builder);
void jmeter_free(struct jmeter *jmeter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JMeter, jmeter_free)

/* Adds a task for each sample, in the file's order. A field that was not saved is "". */
bool jmeter_add(struct jmeter *jmeter, const char *const fields[JMETER_FIELDS], size_t line,
                GError **error);
/* Records that the file nests `child` inside `parent`. Both are indices of tasks. */
void jmeter_nest(struct jmeter *jmeter, size_t parent, size_t child);

/* Reduces the samples to one task per request, arriving at its start, and describes the changes. */
bool jmeter_finish(struct jmeter *jmeter, GError **error);

#endif
