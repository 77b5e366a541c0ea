/* Reads logs whose format cannot be detected. The user names the format with the `log` or `pattern`
 * key. */
#ifndef WORKLOADS_TRACES_FORMATS_ACCESS_LOG_H
#define WORKLOADS_TRACES_FORMATS_ACCESS_LOG_H

#include "workloads/traces/format.h"

/* Either `log` or `pattern` may be NULL. Sets *format to a static name. */
bool access_log_read(struct input *input, const char *log, const char *pattern,
                     struct trace_builder *builder, const char **format, GError **error);

/* Returns advice on how to read this input, such as "add log=apache". Returns NULL if the input is
 * not a known kind of log. */
char *access_log_suggest(const struct input *input);

#endif
