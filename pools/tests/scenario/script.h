/* Reads the scenario language of docs/architecture.md, one op at a time. */
#ifndef POOLS_TESTS_SCENARIO_SCRIPT_H
#define POOLS_TESTS_SCENARIO_SCRIPT_H

#include "pools/pool.h"

#include <glib.h>
#include <stdio.h>

#define SCRIPT_MAX_LINE 65536
#define SCRIPT_MAX_TASKS 10000

#define SCRIPT_ERROR g_quark_from_static_string("scenario")
/* Sets *error to the reason why the current line cannot be played. Evaluates to false. */
#define script_error(error, ...) (g_set_error((error), SCRIPT_ERROR, 0, __VA_ARGS__), false)

enum op_kind {
    OP_SCENARIO,
    OP_NEW,
    OP_EXEC,
    OP_SUBMIT,
    OP_RELEASE,
    OP_FAIL,
    OP_CANCEL,
    OP_REMOVE,
    OP_PURGE,
    OP_PRESTART,
    OP_SET_CORE,
    OP_SET_MAX,
    OP_SET_KEEPALIVE,
    OP_SET_CORE_TIMEOUT,
    OP_SHUTDOWN,
    OP_SHUTDOWN_NOW,
};

struct op {
    enum op_kind kind;
    int task;                  /* An existing task's id, or the next id for exec and submit. */
    int64_t value;             /* A setter's argument, or cancel's flag. */
    struct pool_config config; /* The settings of `new`, which the pool may still refuse. */
};

/* To start a script, zero this struct and set `input`. */
struct script {
    FILE *input;
    int64_t line; /* The number of the last line read. */
    char *text;   /* The last op's words, joined by single spaces. */
    bool in_scenario, has_pool;
    int tasks;
};

/* Returns false at the end of the input. At a malformed line, also sets *error. */
bool script_next(struct script *script, struct op *op, GError **error);

void script_clear(struct script *script);

#endif
