/* An ordered list of named values. It holds data whose keys are not known here, because a workload,
 * a plug-in, the machine or a later release chooses them. */
#ifndef RESULTS_MODEL_FACTS_H
#define RESULTS_MODEL_FACTS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum fact_type {
    FACT_TEXT,
    FACT_COUNT,
    FACT_NUMBER,
    FACT_SWITCH,
    FACT_LIST, /* A JSON array or object, which is only shown and compared as text. */
};

struct fact {
    const char *key; /* Interned. */
    enum fact_type type;
    double number; /* 0 or 1 for a switch; NAN for text and lists. */
    /* The value as a file spells it. NULL for a number or switch not read from a file. */
    char *text;
};

/* A zeroed struct is an empty list. */
struct facts {
    struct fact *items;
    size_t count;
};

/* NULL if there is none. */
const struct fact *facts_find(const struct facts *facts, const char *key);
/* NAN, NULL or false if the key is missing or has another type. */
double facts_number(const struct facts *facts, const char *key);
const char *facts_text(const struct facts *facts, const char *key);
bool facts_switch(const struct facts *facts, const char *key);

/* Copies the fact, whose key must be new. */
void facts_append(struct facts *facts, struct fact fact);
/* Each copies what it is given, and replaces any fact with that key. */
void facts_put(struct facts *facts, struct fact fact);
void facts_put_all(struct facts *facts, const struct facts *more);
void facts_put_count(struct facts *facts, const char *key, int64_t count);
void facts_put_switch(struct facts *facts, const char *key, bool on);
/* These two do nothing if the text is NULL or the number is not finite. */
void facts_put_text(struct facts *facts, const char *key, const char *text);
void facts_put_number(struct facts *facts, const char *key, double number);

/* Either may be NULL. */
bool fact_equal(const struct fact *a, const struct fact *b);
void facts_clear(struct facts *facts);

#endif
