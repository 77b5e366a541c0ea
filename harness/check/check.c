#include "harness/check/check.h"

#include "harness/check/conclusion.h"
#include "harness/check/probe.h"
#include "harness/plan/case_pool.h"
#include "harness/process/child.h"
#include "results/base/error.h"
#include "results/base/json_fields.h"
#include "results/base/text.h"
#include "results/print/json_output.h"
#include "workloads/runtime/timing.h"
#include "workloads/tasks/random.h"

#include <stdio.h>
#include <string.h>

/* The child's watchdog reports ordinary hangs. This deadline is for a pool that stops the watchdog
 * too, so it is longer than a probe could take on a busy machine. */
#define DEADLINE_NS 600e9

static bool is_checkable(const struct resolved_pool *resolved, GError **error)
{
    const struct pool_source *source = resolved->source;
    if (source->absent)
        return input_error(error, "%s", source->absent);
    if (assignments_get(resolved->spec->assignments, "handicap"))
        return input_error(error, "check times nothing, so a handicap has no effect; remove it");
    struct pool_config config = case_pool_config_alone(resolved, 1);
    const char *problem = pool_design_problem(&source->design, &config);
    if (problem)
        return input_error(error, "%s", problem);
    if (source->max_workers > 0 && config.max > source->max_workers)
        return input_error(error, "it takes at most %d workers; use fewer", source->max_workers);
    return true;
}

struct checked_pool *checked_pool_new(const char *spec, GError **error)
{
    g_autofree char *place = g_strdup_printf("--pool %.80s", spec);
    struct resolved_pool *resolved = resolved_pool_new(spec, place, error);
    if (!resolved)
        return NULL;
    if (!is_checkable(resolved, error)) {
        g_prefix_error(error, "%s: ", place);
        resolved_pool_free(resolved);
        return NULL;
    }
    const char *label = assignments_get(resolved->spec->assignments, "label");
    struct checked_pool *pool = g_new0(struct checked_pool, 1);
    pool->resolved = resolved;
    pool->label = text_for_terminal(label ? label : resolved->spec->text);
    pool->policy_replaced = case_pool_config_alone(resolved, 1).reject != POOL_ABORT;
    return pool;
}

void checked_pool_free(void *pool)
{
    struct checked_pool *self = pool;
    resolved_pool_free(self->resolved);
    g_free(self->label);
    g_free(self);
}

/* Returns the pool's configuration at `size`, or at the nearest size that its spec and limits
 * allow. */
static struct pool_config checked_pool_config(const struct checked_pool *pool, int size)
{
    int limit = pool->resolved->source->max_workers;
    struct pool_config config =
        case_pool_config_alone(pool->resolved, limit > 0 ? MIN(size, limit) : size);
    /* Force the abort policy, because no other policy reports a rejection. Under the others, a full
     * pool silently drops the task or runs it on the caller. */
    config.reject = POOL_ABORT;
    return config;
}

static GBytes *run_probe(const struct attempt *attempt, const struct pool_config *config, int round,
                         struct failure *failure, GError **error)
{
    const struct resolved_pool *resolved = attempt->pool->resolved;
    g_autofree struct probe_request *request = g_new0(struct probe_request, 1);
    catalog_address(resolved->source, resolved->spec->assignments, &request->pool);
    request->config = *config;
    request->property = attempt->property;
    request->seed = random_at(random_at(attempt->seed, attempt->property), config->max) + round;
    struct child_call call = {"probe", request, sizeof *request, .deadline_ns = DEADLINE_NS};
    return child_run(&call, failure, error);
}

static bool is_sized(const struct checked_pool *pool)
{
    return pool->resolved->source->design.abilities & POOL_SIZED;
}

/* Fills `sizes` with the pool sizes at which to test the property, and returns their number. A size
 * is skipped if it gives the same configuration as the previous size. */
static int distinct_sizes(const struct checked_pool *pool, const struct property *property,
                          int *sizes)
{
    int count = 0;
    struct pool_config last = {0};
    for (int i = 0; i < PROPERTY_MAX_SIZES && property->sizes[i] > 0; i++) {
        struct pool_config config = checked_pool_config(pool, property->sizes[i]);
        if (config.core != last.core || config.max != last.max)
            sizes[count++] = property->sizes[i];
        last = config;
    }
    return count;
}

/* The combined results of the probes that passed or were skipped. */
struct passes {
    int64_t count;
    int rounds;
    /* These strings describe only the first round, so that the result of many rounds still fits on
     * one line. */
    GString *sizes, *remarks;
    GString *skipped; /* The reason given by the first probe that was skipped. */
};

static void add_pass(struct passes *passes, const struct conclusion *reply,
                     const struct pool_config *config)
{
    passes->count += reply->count;
    if (passes->rounds > 0)
        return;
    g_string_append_printf(passes->sizes, "%s%d", passes->sizes->len ? "," : "", config->max);
    g_autofree char *remark = g_strndup(reply->remark, sizeof reply->remark);
    if (*remark && !strstr(passes->remarks->str, remark))
        g_string_append_printf(passes->remarks, "; %s", remark);
}

static char *describe_passes(const struct checked_pool *pool, const struct property *property,
                             const struct passes *passes)
{
    GString *detail = g_string_new(NULL);
    if (is_sized(pool))
        g_string_append_printf(detail, "workers=%s: ", passes->sizes->str);
    if (passes->count > 0)
        g_string_append_printf(detail, "%" G_GINT64_FORMAT " ", passes->count);
    g_string_append(detail, property->held);
    if (passes->rounds > 1)
        g_string_append_printf(detail, ", in %d rounds%s", passes->rounds,
                               passes->remarks->len ? "; in the first" : "");
    if (passes->remarks->len)
        g_string_append_printf(detail, "%c%s", passes->rounds > 1 ? ',' : ';',
                               passes->remarks->str + 1);
    return g_string_free(detail, false);
}

static char *describe_failure(const struct checked_pool *pool, const char *reason,
                              const struct pool_config *config)
{
    return is_sized(pool) ? g_strdup_printf("workers=%d: %s", config->max, reason)
                          : g_strdup(reason);
}

/* Tries each size once. Sets *outcome only if a probe fails. */
static bool run_round(const struct attempt *attempt, struct passes *passes, struct outcome *outcome,
                      GError **error)
{
    const struct checked_pool *pool = attempt->pool;
    int sizes[PROPERTY_MAX_SIZES];
    int count = distinct_sizes(pool, properties[attempt->property], sizes);
    for (int i = 0; i < count && outcome->kind != OUTCOME_FAILED; i++) {
        struct pool_config config = checked_pool_config(pool, sizes[i]);
        struct failure failure = {0};
        g_autoptr(GBytes) body = run_probe(attempt, &config, passes->rounds, &failure, error);
        g_autofree char *reason = failure.reason;
        if (!body)
            return false;
        if (failure.status == STATUS_LIMIT)
            return input_error(error, "cannot check %s here: %s", pool->label, reason);
        size_t size = 0;
        const void *data = g_bytes_get_data(body, &size);
        if (failure.status == STATUS_OK && size == sizeof(struct conclusion))
            add_pass(passes, data, &config);
        else if (failure.status != STATUS_UNSUPPORTED)
            *outcome = (struct outcome){
                OUTCOME_FAILED,
                describe_failure(pool, reason ? reason : "its reply was damaged", &config),
                size ? g_utf8_make_valid(data, (gssize)size) : NULL};
        else if (passes->skipped->len == 0)
            g_string_assign(passes->skipped, reason);
    }
    passes->rounds++;
    return true;
}

bool outcome_find(const struct attempt *attempt, struct outcome *outcome, GError **error)
{
    const struct property *property = properties[attempt->property];
    const char *obstacle = property_obstacle(property, &attempt->pool->resolved->source->design);
    *outcome = (struct outcome){.kind = OUTCOME_SKIPPED, .detail = g_strdup(obstacle)};
    if (obstacle)
        return true;
    g_autoptr(GString) sizes = g_string_new(NULL);
    g_autoptr(GString) remarks = g_string_new(NULL);
    g_autoptr(GString) skipped = g_string_new(NULL);
    struct passes passes = {.sizes = sizes, .remarks = remarks, .skipped = skipped};
    do {
        if (!run_round(attempt, &passes, outcome, error))
            return false;
        if (outcome->kind == OUTCOME_FAILED)
            return true;
    } while (sizes->len > 0 && timing_now() < attempt->until);
    outcome->kind = sizes->len > 0 ? OUTCOME_OK : OUTCOME_SKIPPED;
    outcome->detail =
        sizes->len > 0 ? describe_passes(attempt->pool, property, &passes) : g_strdup(skipped->str);
    return true;
}

void outcome_clear(struct outcome *outcome)
{
    g_free(outcome->detail);
    g_free(outcome->stacks);
}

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
