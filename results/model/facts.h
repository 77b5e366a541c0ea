/* An ordered list of named values. It holds data whose keys cannot be fixed in a struct, because a
 * workload, a plug-in, the machine or a later release chooses them. */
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
    FACT_LIST, /* The value is a JSON array or object, which is only shown and compared as text. */
};

struct fact {
    const char *key; /* The key is interned. */
    enum fact_type type;
    double number; /* This is 0 or 1 for FACT_SWITCH, and NAN for FACT_TEXT and FACT_LIST. */
    /* The value as a file spells it. The text is NULL for a number or switch that was not read from
     * a file. */
    char *text;
};

/* A zeroed struct is an empty list. */
struct facts {
    struct fact *items;
    size_t count;
};

/* Returns NULL if no fact has that key. */
const struct fact *facts_find(const struct facts *facts, const char *key);
/* If the key is missing or has another type, facts_number returns NAN, facts_text returns NULL and
 * facts_switch returns false. */
double facts_number(const struct facts *facts, const char *key);
const char *facts_text(const struct facts *facts, const char *key);
bool facts_switch(const struct facts *facts, const char *key);

/* Appends a copy of the fact. Its key must not be in the list already. */
void facts_append(struct facts *facts, struct fact fact);
/* Each of these functions copies its arguments, and replaces any fact with the same key. */
void facts_put(struct facts *facts, struct fact fact);
void facts_put_all(struct facts *facts, const struct facts *more);
void facts_put_count(struct facts *facts, const char *key, int64_t count);
void facts_put_switch(struct facts *facts, const char *key, bool on);
/* facts_put_text does nothing for a NULL text, and facts_put_number does nothing for a number that
 * is not finite. */
void facts_put_text(struct facts *facts, const char *key, const char *text);
void facts_put_number(struct facts *facts, const char *key, double number);

/* `a` and `b` may each be NULL. Two NULLs are equal. */
bool fact_equal(const struct fact *a, const struct fact *b);
void facts_clear(struct facts *facts);

#endif
