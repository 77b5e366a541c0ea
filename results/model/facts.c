#include "results/model/facts.h"

#include <math.h>
#include <string.h>

const struct fact *facts_find(const struct facts *facts, const char *key)
{
    for (size_t i = 0; key && i < facts->count; i++)
        if (strcmp(facts->items[i].key, key) == 0)
            return &facts->items[i];
    return NULL;
}

double facts_number(const struct facts *facts, const char *key)
{
    const struct fact *fact = facts_find(facts, key);
    return fact && fact->type != FACT_SWITCH ? fact->number : NAN;
}

const char *facts_text(const struct facts *facts, const char *key)
{
    const struct fact *fact = facts_find(facts, key);
    return fact && fact->type == FACT_TEXT ? fact->text : NULL;
}

bool facts_switch(const struct facts *facts, const char *key)
{
    const struct fact *fact = facts_find(facts, key);
    return fact && fact->type == FACT_SWITCH && fact->number != 0;
}

void facts_append(struct facts *facts, struct fact fact)
{
    fact.key = g_intern_string(fact.key);
    /* Intern the text, because the many pools of a large file have mostly the same settings. */
    fact.text = fact.text ? g_ref_string_new_intern(fact.text) : NULL;
    /* The capacity doubles, so the array is full whenever the count is 0 or a power of two. */
    if ((facts->count & (facts->count - 1)) == 0)
        facts->items = g_renew(struct fact, facts->items, MAX(1, 2 * facts->count));
    facts->items[facts->count++] = fact;
}

void facts_put(struct facts *facts, struct fact fact)
{
    const struct fact *old = facts_find(facts, fact.key);
    ptrdiff_t place = old ? old - facts->items : -1;
    facts_append(facts, fact);
    if (place >= 0) {
        g_clear_pointer(&facts->items[place].text, g_ref_string_release);
        facts->items[place] = facts->items[--facts->count];
    }
}

void facts_put_all(struct facts *facts, const struct facts *more)
{
    for (size_t i = 0; i < more->count; i++)
        facts_put(facts, more->items[i]);
}

void facts_put_count(struct facts *facts, const char *key, int64_t count)
{
    facts_put(facts, (struct fact){key, FACT_COUNT, (double)count, NULL});
}

void facts_put_switch(struct facts *facts, const char *key, bool on)
{
    facts_put(facts, (struct fact){key, FACT_SWITCH, on, NULL});
}

void facts_put_text(struct facts *facts, const char *key, const char *text)
{
    if (text)
        facts_put(facts, (struct fact){key, FACT_TEXT, NAN, (char *)text});
}

void facts_put_number(struct facts *facts, const char *key, double number)
{
    if (isfinite(number))
        facts_put(facts, (struct fact){key, FACT_NUMBER, number, NULL});
}

bool fact_equal(const struct fact *a, const struct fact *b)
{
    if (!a || !b)
        return a == b;
    return a->type == b->type &&
           (isnan(a->number) ? g_strcmp0(a->text, b->text) == 0 : a->number == b->number);
}

void facts_clear(struct facts *facts)
{
    for (size_t i = 0; i < facts->count; i++)
        g_clear_pointer(&facts->items[i].text, g_ref_string_release);
    g_free(facts->items);
    *facts = (struct facts){0};
}
