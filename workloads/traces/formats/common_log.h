/* The Common Log Format, which most web servers extend with fields of the user's choice. Nothing
 * in a line says which of those is the duration. */
#ifndef WORKLOADS_TRACES_FORMATS_COMMON_LOG_H
#define WORKLOADS_TRACES_FORMATS_COMMON_LOG_H

#include "workloads/traces/input.h"

/* Pieces of regular expressions. IN_QUOTES matches what follows an opening quote. */
#define IN_QUOTES "(?:[^\"\\\\]++|\\\\.)*+\""
#define REQUEST_LINE "\"[A-Z]++ " IN_QUOTES
#define LOG_DATE "\\d\\d/\\w{3}/\\d{4}:[^\\]]++"
#define ISO_DATE "\\d{4}-[^\\]]++"
#define ANY_FIELD "(?>\"" IN_QUOTES "|\\S++)"

/* Matches from the date to the size. Upgraded connections (101) are left out, because they do not
 * hold a thread for their whole duration. */
#define COMMON_LOG(stamp) "\\[" stamp "\\] ++" REQUEST_LINE " ++(?!101)\\d{3} ++\\S++"

/* Lists the extra fields of an early request that could be its duration, each with a pattern= that
 * reads it. `stamp` is "start" or "end". Returns NULL if the input is not in the Common Log Format,
 * and an empty string if no field fits. Free the result with g_free. */
char *common_log_offer_patterns(const struct input *input, const char *stamp);

#endif
