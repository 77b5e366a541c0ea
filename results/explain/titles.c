#include "results/explain/titles.h"

#include <string.h>

/* Only wording: a workload or a key that is not here appears under its own name. */
static const struct {
    const char *name, *noun;
} workloads[] = {
    {"flood", ""},
    {"fanout", "nested tasks"},
    {"pingpong", "round trips"},
    {"open", "steady load"},
    {"closed", "waiting clients"},
    {"trace", "replay"},
    {"burst", "bursts"},
    {"lifecycle", "a pool's life"},
    {"saturate", "rejections"},
    {"forkjoin", "fork-join"},
    {"loop", "parallel loop"},
    {"queued", "queued tasks"},
};

/* In the order of a title. The first that matches counts; * stands for the value. */
static const struct phrase {
    const char *key, *value, *words;
} phrases[] = {
    {"kernel", NULL, "*"},
    {"n", NULL, "size *"},
    {"phase", "create", "creation"},
    {"phase", "grow", "growth"},
    {"phase", NULL, "*"},
    {"file", NULL, "*"},
    {"task", NULL, "*"},
    {"work", "0", "empty tasks"},
    {"work", NULL, "* tasks"},
    {"sleep", NULL, "blocking for *"},
    {"memory", NULL, "* of data"},
    {"rate", NULL, "* a second"},
    {"size", NULL, "* at once"},
    {"items", NULL, "* items"},
    {"gap", NULL, "* apart"},
    {"clients", "1", "1 client"},
    {"clients", NULL, "* clients"},
    {"producers", "1", "1 producer"},
    {"producers", NULL, "* producers"},
    {"workers", "1", "1 worker"},
    {"workers", NULL, "* workers"},
    {"keepalive", NULL, "keep-alive *"},
    {"core-timeout", "yes", "all threads may retire"},
    {"stack-cache", "no", "fresh stacks"},
};

static void add_words(GString *title, const char *words, const char *value)
{
    g_auto(GStrv) parts = g_strsplit(words, "*", 2);
    /* "10us" reads as "10 us". */
    size_t digits = strspn(value, "0123456789.");
    bool has_unit = digits && g_regex_match_simple("^([num]?s|[KMG]i?B)$", value + digits, 0, 0);
    g_string_append_printf(title, "%s%s", title->len ? ", " : "", parts[0]);
    if (parts[1])
        g_string_append_printf(title, "%.*s%s%s%s", (int)digits, value, has_unit ? " " : "",
                               value + digits, parts[1]);
}

static const struct phrase *phrase_of(const struct fact *fact)
{
    for (const struct phrase *phrase = phrases; phrase < phrases + G_N_ELEMENTS(phrases); phrase++)
        if (g_str_equal(phrase->key, fact->key) &&
            (!phrase->value || g_str_equal(phrase->value, fact->text)))
            return phrase;
    return NULL;
}

/* A flood has no noun but its tasks. */
static const char *noun_of(const struct case_id *id, const char *key, const char *other_key)
{
    const char *noun = id->workload;
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++)
        if (g_str_equal(id->workload, workloads[i].name))
            noun = workloads[i].noun;
    if (*noun)
        return noun;
    const struct facts *given = &id->assignments;
    if (g_strcmp0(key, "work") == 0 || g_strcmp0(other_key, "work") == 0)
        return "a flood of tasks";
    if (facts_find(given, "work"))
        return "";
    bool busy = facts_find(given, "sleep") || facts_find(given, "task") ||
                facts_find(given, "memory") || g_strcmp0(key, "sleep") == 0 ||
                g_strcmp0(key, "memory") == 0;
    return busy ? "tasks" : "empty tasks";
}

char *title_of_sweep(const struct case_id *id, const char *key, const char *other_key)
{
    GString *title = g_string_new(noun_of(id, key, other_key));
    /* The last turn takes the keys that have no phrase. */
    for (size_t turn = 0; turn <= G_N_ELEMENTS(phrases); turn++) {
        const struct phrase *wanted = turn < G_N_ELEMENTS(phrases) ? &phrases[turn] : NULL;
        for (size_t i = 0; i < id->assignments.count; i++) {
            const struct fact *fact = &id->assignments.items[i];
            if (phrase_of(fact) != wanted || g_strcmp0(fact->key, key) == 0 ||
                g_strcmp0(fact->key, other_key) == 0)
                continue;
            g_autofree char *plain = g_strconcat(fact->key, " *", NULL);
            add_words(title, wanted ? wanted->words : plain, fact->text);
        }
    }
    return g_string_free(title, FALSE);
}

char *title_of_case(const struct result_case *each)
{
    bool known = each->id.workload && *each->id.workload;
    return known ? title_of_sweep(&each->id, NULL, NULL) : g_strdup(each->name);
}
