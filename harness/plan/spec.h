/* The syntax of specs (NAME:key=value,...) and sweeps (KEY=V1,V2,...). What the names and values
 * mean is for choice.h. */
#ifndef HARNESS_PLAN_SPEC_H
#define HARNESS_PLAN_SPEC_H

#include <glib.h>
#include <stdbool.h>

enum { MAX_SPEC_BYTES = 8192, MAX_SWEEP_VALUES = 1000 };

struct assignment {
    char *key; /* In lower case. */
    char *value;
};

/* An array of struct assignment that owns its strings. */
GArray *assignments_new(void);
void assignments_add(GArray *assignments, const char *key, const char *value);
/* NULL if the key is not there. */
const char *assignments_get(const GArray *assignments, const char *key);
/* Adds "key=value,...". */
bool assignments_parse(GArray *assignments, const char *text, GError **error);

#define assignment_at(assignments, i) (&g_array_index((assignments), struct assignment, (i)))

struct spec {
    char *text; /* As typed. */
    char *name;
    GArray *assignments;
};

struct spec *spec_parse(const char *text, GError **error);
void spec_free(struct spec *spec);

struct sweep {
    char *key;
    GPtrArray *values; /* Of char *, with ranges and "cpus" expanded and no repeats. */
};

struct sweep *sweep_parse(const char *text, int cpus, GError **error);
void sweep_free(struct sweep *sweep);
/* Says how a range is written, and returns false. */
bool sweep_refuse_range(const char *typed, GError **error);

/* Strips spaces and then a pair of double quotes, in place. Returns the new start. */
char *spec_unquote(char *text);

/* A copy without its comment, which starts at a # or ; that follows a space, outside quotes. */
char *spec_strip_comment(const char *text);
/* Splits a line of a suite file into its specs or sweeps. They are separated by spaces; a comma or
 * semicolon between them and spaces around their punctuation are allowed. */
GStrv spec_split_list(const char *text, bool of_sweeps);

#endif
