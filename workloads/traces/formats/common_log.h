/* The Common Log Format, which most web servers extend with fields of the user's choice. Nothing
 * in a line says which of those is the duration. */
#ifndef WORKLOADS_TRACES_FORMATS_COMMON_LOG_H
#define WORKLOADS_TRACES_FORMATS_COMMON_LOG_H

#include "workloads/traces/input.h"

/* Pieces of regular expressions. This one follows an opening quote. */
#define IN_QUOTES "(?:[^\"\\\\]++|\\\\.)*+\""
#define REQUEST_LINE "\"[A-Z]++ " IN_QUOTES
#define LOG_DATE "\\d\\d/\\w{3}/\\d{4}:[^\\]]++"
#define ISO_DATE "\\d{4}-[^\\]]++"
#define ANY_FIELD "(?>\"" IN_QUOTES "|\\S++)"

/* From the date to the size. A connection that was upgraded (101) holds no thread for as long as it
 * lasts. */
#define COMMON_LOG(stamp) "\\[" stamp "\\] ++" REQUEST_LINE " ++(?!101)\\d{3} ++\\S++"

/* Each later field of one of the input's first requests that could be its duration, with a pattern=
 * that reads it as that. `stamp` is "start" or "end". NULL if the input is not in this format, and
 * empty if no field could be. Free it with g_free. */
char *common_log_offer_patterns(const struct input *input, const char *stamp);

#endif
