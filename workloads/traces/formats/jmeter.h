/* What is particular to JMeter's result CSV: some rows only sum up others or are no requests, and
 * timeStamp is either the start or the end of a sample. */
#ifndef WORKLOADS_TRACES_FORMATS_JMETER_H
#define WORKLOADS_TRACES_FORMATS_JMETER_H

#include "workloads/traces/table.h"
#include "workloads/traces/trace_task.h"

struct jmeter;

struct jmeter *jmeter_new(const struct table_row *header);
void jmeter_free(struct jmeter *jmeter);

/* Called once for each task, in the file's order. */
bool jmeter_add(struct jmeter *jmeter, const struct table_row *row, GError **error);

/* Leaves one task for each request, arriving at its start, and says what it did. `whole_seconds`
 * says that the stamps have lost their fractions. */
void jmeter_finish(struct jmeter *jmeter, GArray *tasks, bool whole_seconds, GString *understood);

#endif
