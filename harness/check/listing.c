#include "harness/check/listing.h"

#include "results/base/json_fields.h"
#include "results/base/text.h"
#include "results/print/json_output.h"

#include <stdio.h>

struct listing {
    uint64_t seed;
    int label_width;
    json_object *results; /* The JSON array of results, or NULL if the output is text. */
};

static const struct {
    const char *text, *json;
} outcome_words[] = {
    [OUTCOME_OK] = {"ok", "ok"},
    [OUTCOME_SKIPPED] = {"skipped", "skipped"},
    [OUTCOME_FAILED] = {"FAILED", "failed"},
};

struct listing *listing_begin(const GPtrArray *pools, uint64_t seed, bool as_json)
{
    struct listing *listing = g_new0(struct listing, 1);
    listing->seed = seed;
    listing->results = as_json ? json_object_new_array() : NULL;
    for (guint i = 0; i < pools->len; i++) {
        const struct checked_pool *pool = pools->pdata[i];
        listing->label_width = MAX(listing->label_width, text_width(pool->label));
    }
    return listing;
}

/* Stacks go to standard error, so that standard output has one line for each property. */
static void print_stacks(const char *stacks)
{
    g_auto(GStrv) lines = g_strsplit(stacks, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *tame = text_for_terminal(*line);
        fprintf(stderr, "%s%s\n", *tame ? "    " : "", tame);
    }
}

static void print_line(const struct listing *listing, const char *label, const char *property,
                       const struct outcome *outcome)
{
    g_autofree char *detail = text_for_terminal(outcome->detail);
    printf("%s%*s  %-*s  %-7s  %s", label, listing->label_width - text_width(label), "",
           LISTING_NAME_WIDTH, property, outcome_words[outcome->kind].text, detail);
    if (outcome->kind == OUTCOME_FAILED)
        printf(" (seed %" G_GUINT64_FORMAT ")", listing->seed);
    putchar('\n');
    fflush(stdout);
    if (outcome->stacks)
        print_stacks(outcome->stacks);
}

void listing_add(struct listing *listing, const struct checked_pool *pool, const char *property,
                 const struct outcome *outcome)
{
    if (!listing->results) {
        print_line(listing, pool->label, property, outcome);
        return;
    }
    json_object *result = json_object_new_object();
    field_put_text(result, "pool", pool->label);
    field_put_text(result, "property", property);
    field_put_text(result, "outcome", outcome_words[outcome->kind].json);
    field_put_text(result, "detail", outcome->detail);
    if (outcome->stacks)
        field_put_text(result, "stacks", outcome->stacks);
    json_object_array_add(listing->results, result);
}

void listing_end(struct listing *listing, bool passed)
{
    if (listing->results) {
        json_object *root = json_object_new_object();
        field_put_switch(root, "passed", passed);
        json_object_object_add(root, "seed", json_object_new_uint64(listing->seed));
        json_object_object_add(root, "results", listing->results);
        json_output_print(root, stdout);
        json_object_put(root);
    }
    g_free(listing);
}
