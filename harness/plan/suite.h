/* A suite is an INI file of experiments. It is either shipped with poolbench or written by the
 * user. */
#ifndef HARNESS_PLAN_SUITE_H
#define HARNESS_PLAN_SUITE_H

#include "harness/plan/section.h"

struct suite {
    /* The [suite] section, whose settings are the defaults for all other sections. */
    struct section *shared;
    GPtrArray *sections; /* Each element is a struct section. */
};

#define section_at(suite, i) ((struct section *)(suite)->sections->pdata[i])

/* The files in workloads/suites are compiled into this array, so that the program needs no data
 * files. An entry with a NULL name ends the array. */
extern const struct shipped_suite {
    const char *name;
    const char *description; /* The comment on the suite's first line. */
    const char *text;
} shipped_suites[];

struct suite *suite_new(void);
/* `name` is a shipped suite's name or a file's path. */
struct suite *suite_load(const char *name, struct sweep_rules rules, GError **error);
/* `origin` names the text in messages. */
struct suite *suite_parse(const char *text, const char *origin, struct sweep_rules rules,
                          GError **error);
void suite_free(struct suite *suite);

#endif
