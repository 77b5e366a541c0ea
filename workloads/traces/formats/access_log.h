/* Logs that do not announce their format: the keys log and pattern say what they are. */
#ifndef WORKLOADS_TRACES_FORMATS_ACCESS_LOG_H
#define WORKLOADS_TRACES_FORMATS_ACCESS_LOG_H

#include "workloads/traces/format.h"

/* Either `log` or `pattern` may be NULL. Sets *format to a static name. */
bool access_log_read(struct input *input, const char *log, const char *pattern,
                     struct trace_builder *builder, const char **format, GError **error);

/* Suggests how to read this input, as in "add log=apache". NULL if it is not a known kind of
 * log. */
char *access_log_suggest(const struct input *input);

#endif
