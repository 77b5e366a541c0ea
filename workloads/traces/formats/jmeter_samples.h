/* What JMeter's forms of result file share: some samples only sum up others or are no requests, and
 * the stamp is either the start or the end of a sample. */
#ifndef WORKLOADS_TRACES_FORMATS_JMETER_SAMPLES_H
#define WORKLOADS_TRACES_FORMATS_JMETER_SAMPLES_H

#include "workloads/traces/reading.h"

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

struct jmeter;

struct jmeter *jmeter_new(struct reading *reading);
void jmeter_free(struct jmeter *jmeter);

/* Adds a task for each sample, in the file's order. A field that was not saved is "". */
bool jmeter_add(struct jmeter *jmeter, const char *const fields[JMETER_FIELDS], size_t line,
                GError **error);
/* For a file that shows which sample is a sub-result of which. Both are indices of tasks. */
void jmeter_nest(struct jmeter *jmeter, size_t whole, size_t part);

/* Leaves one task for each request, arriving at its start, and says what it did. */
bool jmeter_finish(struct jmeter *jmeter, GError **error);

#endif
