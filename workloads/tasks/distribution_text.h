/* Parses and formats distributions of durations, in the syntax that users write. */
#ifndef WORKLOADS_TASKS_DISTRIBUTION_TEXT_H
#define WORKLOADS_TASKS_DISTRIBUTION_TEXT_H

#include "pools/key.h"

#include <glib.h>
#include <stdbool.h>

struct distribution_form {
    const char *syntax;
    const char *help;
};

/* An entry with a NULL syntax ends this array. */
extern const struct distribution_form distribution_forms[];

/* Every duration in the text must lie within the key's limits. */
bool distribution_parse(const struct key *key, const char *text, struct key_distribution *into,
                        GError **error);
/* Formats in nanoseconds, in a form that distribution_parse reads. Free the result with g_free. */
char *distribution_text(const struct key_distribution *distribution);

#endif
