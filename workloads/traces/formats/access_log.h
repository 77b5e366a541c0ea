/* Logs that do not announce their format: the keys log and pattern say what they are. */
#ifndef WORKLOADS_TRACES_FORMATS_ACCESS_LOG_H
#define WORKLOADS_TRACES_FORMATS_ACCESS_LOG_H

#include "workloads/traces/format.h"

/* Either `log` or `pattern` may be NULL. Sets *format to a static name. */
bool access_log_read(struct input *input, const char *log, const char *pattern,
                     struct reading *reading, const char **format, GError **error);

/* How this input could be read, as in "add log=apache or log=tomcat". NULL if it is no known log.
 */
char *access_log_suggest(const struct input *input);

#endif
