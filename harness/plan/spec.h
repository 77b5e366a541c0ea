/* The syntax of specs (NAME:key=value,...) and sweeps (KEY=V1,V2,...). What the names and values
 * mean is for resolve.h. */
#ifndef HARNESS_PLAN_SPEC_H
#define HARNESS_PLAN_SPEC_H

#include "harness/catalog/assignments.h"

enum { MAX_SWEEP_VALUES = 1000 };

/* Adds "key=value,...". */
bool assignments_parse(GArray *assignments, const char *text, GError **error);

struct spec {
    char *text; /* As typed. */
    char *name;
    GArray *assignments;
};

struct spec *spec_parse(const char *text, GError **error);
void spec_free(struct spec *spec);

/* Before a swept key, it means the workload's key even if a plug-in has one of that name. */
#define WORKLOAD_PREFIX "workload."

struct sweep {
    char *key;
    GPtrArray *values; /* Of char *, with ranges and "cpus" expanded and no repeats. */
};

/* What the expansion of a range depends on. */
struct sweep_rules {
    int cpus;
    /* A range normally doubles. If this is not 0, a range of a pool's size has every size instead,
     * or about this many if there are more. */
    int most_sizes;
};

bool sweep_key_is_size(const char *key);
/* A sweep with no values yet. */
struct sweep *sweep_new(const char *key);
/* Adds every size from `from` to `to`. If those are more than `most`, it adds about that many, in
 * equal ratios. */
void sweep_add_sizes(struct sweep *sweep, int from, int to, int most);
struct sweep *sweep_parse(const char *text, struct sweep_rules rules, GError **error);
void sweep_free(struct sweep *sweep);
/* Its key without WORKLOAD_PREFIX. */
const char *sweep_plain_key(const struct sweep *sweep);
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
