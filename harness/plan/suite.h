/* A suite: an INI file of experiments, shipped or the user's own. */
#ifndef HARNESS_PLAN_SUITE_H
#define HARNESS_PLAN_SUITE_H

#include "harness/plan/section.h"

struct suite {
    struct section *shared; /* [suite]: what every section has unless it says otherwise. */
    GPtrArray *sections;    /* Of struct section. */
};

/* Compiled in from workloads/suites, so that the program needs no files. Ends with a NULL name. */
extern const struct shipped_suite {
    const char *name;
    const char *description; /* The comment on its first line. */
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
