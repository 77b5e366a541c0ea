/* Specs and sweeps, checked against the registries and their key tables. */
#ifndef HARNESS_PLAN_RESOLVE_H
#define HARNESS_PLAN_RESOLVE_H

#include "harness/catalog/catalog.h"
#include "workloads/runtime/workload.h"

/* The keys of a pool's spec that the harness acts on itself. */
struct pool_options {
    const char *label;
    int workers; /* 0 if not given. */
    double handicap;
};

extern const struct key pool_option_keys[];

/* `place` says where the user wrote it, for messages: "--pool jdk8" or "mine.ini:7". */
struct pool_choice {
    struct spec *spec;
    const struct pool_source *source;
    char *place;
};

struct workload_choice {
    struct spec *spec;
    const struct workload *workload;
    char *place;
};

struct sweep_choice {
    struct sweep *sweep;
    bool of_pools; /* Else of workloads. */
    char *place;
};

struct pool_choice *pool_choice_new(const char *text, const char *place, GError **error);
struct workload_choice *workload_choice_new(const char *text, const char *place, GError **error);
struct sweep_choice *sweep_choice_new(const char *text, int cpus, const char *place,
                                      GError **error);
void pool_choice_free(void *choice);
void workload_choice_free(void *choice);
void sweep_choice_free(void *choice);

bool source_has_key(const struct pool_source *source, const char *name);
/* Whether any workload or any design of the library has it. */
bool is_poolbench_key(const char *name);
/* NULL if the workload has no such key. */
const struct key *workload_key(const struct workload *workload, const char *name);
/* Whether letter case and spaces count in the key's value: a path, or any key of a plug-in's own.
 */
bool key_is_text(const struct workload *workload, const char *name);
/* Against the workload's key of that name, whose limits are its own, or for NULL the pools'. */
bool sweep_check_values(const struct sweep *sweep, const struct workload *workload, GError **error);

/* Stores one pool key's value in whichever of the two holds it. A plug-in's own is in neither. */
bool pool_assign(const struct assignment *assignment, struct pool_config *config,
                 struct pool_options *options, GError **error);

#endif
