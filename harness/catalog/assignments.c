#include "harness/catalog/assignments.h"

static void assignment_clear(void *element)
{
    struct assignment *assignment = element;
    g_free(assignment->key);
    g_free(assignment->value);
}

GArray *assignments_new(void)
{
    GArray *assignments = g_array_new(false, false, sizeof(struct assignment));
    g_array_set_clear_func(assignments, assignment_clear);
    return assignments;
}

void assignments_add(GArray *assignments, const char *key, const char *value)
{
    struct assignment assignment = {g_ascii_strdown(key, -1), g_strdup(value)};
    g_array_append_val(assignments, assignment);
}

const char *assignments_get(const GArray *assignments, const char *key)
{
    for (guint i = 0; i < assignments->len; i++)
        if (g_ascii_strcasecmp(assignment_at(assignments, i)->key, key) == 0)
            return assignment_at(assignments, i)->value;
    return NULL;
}
