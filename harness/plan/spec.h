/* The syntax of specs (NAME:key=value,...) and sweeps (KEY=V1,V2,...). resolve.h gives the names
 * and values their meaning. */
#ifndef HARNESS_PLAN_SPEC_H
#define HARNESS_PLAN_SPEC_H

#include "harness/catalog/assignments.h"
#include "harness/machine/topology.h"

enum { MAX_SWEEP_VALUES = 1000 };

/* Parses "key=value,..." and adds each pair to `assignments`. */
bool assignments_parse(GArray *assignments, const char *text, GError **error);

struct spec {
    char *text; /* The whole spec, as the user typed it. */
    char *name;
    GArray *assignments;
};

struct spec *spec_parse(const char *text, GError **error);
void spec_free(struct spec *spec);

/* With this prefix, a swept key is the workload's, even if a plug-in has a key of the same name. */
#define WORKLOAD_PREFIX "workload."

struct sweep {
    char *key;
    /* Each element is a string. Ranges and "cpus" are already expanded, and no value is
     * repeated. */
    GPtrArray *values;
};

/* These rules control how a sweep expands a range such as 1..cpus. */
struct sweep_rules {
    const struct topology *topology;
    /* If most_sizes is 0, each value in a range is double the last. Otherwise a range of pool sizes
     * has every size, or about most_sizes of them if there are more. */
    int most_sizes;
};

/* Returns whether the value refers to the machine's count of CPUs or cores. */
bool sweep_follows_machine(const char *text);
bool sweep_key_is_size(const char *key);
/* Returns a sweep with no values yet. */
struct sweep *sweep_new(const char *key);
/* Adds every size from `from` to `to`. If there are more than `most`, adds about `most` sizes in
 * equal ratios instead. */
void sweep_add_sizes(struct sweep *sweep, int from, int to, int most);
struct sweep *sweep_parse(const char *text, struct sweep_rules rules, GError **error);
void sweep_free(struct sweep *sweep);
/* Returns the sweep's key without WORKLOAD_PREFIX. */
const char *sweep_plain_key(const struct sweep *sweep);
/* Sets an error that explains how to write a range, and returns false. */
bool sweep_refuse_range(const char *typed, GError **error);

/* Strips spaces and then a pair of double quotes, in place. Returns the new start. */
char *spec_unquote(char *text);

/* Returns a copy without the comment. A comment starts at a # or ; that is outside quotes and
 * follows a space. */
char *spec_strip_comment(const char *text);
/* Splits a line of a suite file into its specs or sweeps. Spaces separate the items, optionally
 * with a comma or semicolon. Spaces around the punctuation inside an item are allowed. */
GStrv spec_split_list(const char *text, bool of_sweeps);

#endif
