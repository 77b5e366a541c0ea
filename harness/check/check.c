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

enum outcome_kind { OUTCOME_OK, OUTCOME_SKIPPED, OUTCOME_FAILED };

/* The result of one property on one pool. */
struct outcome {
    enum outcome_kind kind;
    char *detail;
    char *stacks; /* The threads' stacks after a hang, if gdb is installed; otherwise NULL. */
};

static const struct resolved_pool *pool_at(const struct check *check, guint index)
{
    return check->pools->pdata[index];
}

/* Returns the pool's label, made safe for a terminal. The caller frees the label. */
static char *label_of(const struct resolved_pool *pool)
{
    const char *label = assignments_get(pool->spec->assignments, "label");
    return text_for_terminal(label ? label : pool->spec->text);
}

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

bool check_add_pools(struct check *check, char **specs, GError **error)
{
    bool any_loads = false;
    for (; *specs; specs++) {
        g_autofree char *place = g_strdup_printf("--pool %.80s", *specs);
        struct resolved_pool *pool = resolved_pool_new(*specs, place, error);
        if (!pool)
            return false;
        g_ptr_array_add(check->pools, pool);
        if (!is_checkable(pool, error)) {
            g_prefix_error(error, "%s: ", place);
            return false;
        }
        any_loads |= !pool->source->broken;
    }
    const struct resolved_pool *first = pool_at(check, 0);
    return any_loads || input_error(error, "%s: %s", first->place, first->source->broken);
}

/* Returns the pool's configuration at `size`, or at the nearest size that its spec and limits
 * allow. */
static struct pool_config config_at(const struct resolved_pool *pool, int size)
{
    int limit = pool->source->max_workers;
    struct pool_config config = case_pool_config_alone(pool, limit > 0 ? MIN(size, limit) : size);
    /* Force the abort policy, because no other policy reports a rejection. Under the others, a full
     * pool silently drops the task or runs it on the caller. */
    config.reject = POOL_ABORT;
    return config;
}

/* The test of one property on one pool. A round runs one probe at each of the property's sizes. */
struct test {
    const struct resolved_pool *pool;
    int property; /* An index into the `properties` array. */
    uint64_t seed;
    int rounds;
    int64_t count; /* The sum of the counts that the probes returned. */
    /* The sizes that passed, and the probes' remarks. Only the first round adds to these, so that
     * the result of many rounds still fits on one line. */
    GString *sizes, *remarks;
    GString *skipped; /* The reason given by the first probe that was skipped. */
};

static GBytes *run_probe(const struct test *test, const struct pool_config *config,
                         struct failure *failure, GError **error)
{
    g_autofree struct probe_request *request = g_new0(struct probe_request, 1);
    catalog_address(test->pool->source, test->pool->spec->assignments, &request->pool);
    request->config = *config;
    request->property = test->property;
    request->seed = random_at(random_at(test->seed, test->property), config->max) + test->rounds;
    struct child_call call = {"probe", request, sizeof *request, .deadline_ns = DEADLINE_NS};
    return child_run(&call, failure, error);
}

static bool is_sized(const struct resolved_pool *pool)
{
    return pool->source->design.abilities & POOL_SIZED;
}

static void add_pass(struct test *test, const struct conclusion *reply, int workers)
{
    test->count += reply->count;
    if (test->rounds > 0)
        return;
    g_string_append_printf(test->sizes, "%s%d", test->sizes->len ? "," : "", workers);
    g_autofree char *remark = g_strndup(reply->remark, sizeof reply->remark);
    if (*remark && !strstr(test->remarks->str, remark))
        g_string_append_printf(test->remarks, "%s%s", test->remarks->len ? "; " : "", remark);
}

static char *describe_passes(const struct test *test)
{
    GString *detail = g_string_new(NULL);
    if (is_sized(test->pool))
        g_string_append_printf(detail, "workers=%s: ", test->sizes->str);
    if (test->count > 0)
        g_string_append_printf(detail, "%" G_GINT64_FORMAT " ", test->count);
    g_string_append(detail, properties[test->property]->held);
    if (test->rounds > 1)
        g_string_append_printf(detail, ", in %d rounds", test->rounds);
    if (test->remarks->len)
        g_string_append_printf(detail, "; %s%s", test->rounds > 1 ? "in the first, " : "",
                               test->remarks->str);
    return g_string_free(detail, false);
}

/* Runs one round, and sets *outcome if a probe fails. Returns false as check_run does. */
static bool run_round(struct test *test, struct outcome *outcome, GError **error)
{
    const int *sizes = properties[test->property]->sizes;
    struct pool_config last = {0};
    for (int i = 0; i < PROPERTY_MAX_SIZES && sizes[i] > 0; i++) {
        struct pool_config config = config_at(test->pool, sizes[i]);
        /* If the spec fixes the number of workers, several sizes give the same pool. */
        if (config.core == last.core && config.max == last.max)
            continue;
        last = config;
        struct failure failure = {0};
        g_autoptr(GBytes) body = run_probe(test, &config, &failure, error);
        g_autofree char *reason = failure.reason;
        if (!body)
            return false;
        if (failure.status == STATUS_LIMIT) {
            g_autofree char *label = label_of(test->pool);
            return input_error(error, "cannot check %s here: %s", label, reason);
        }
        size_t size = 0;
        const void *data = g_bytes_get_data(body, &size);
        if (failure.status == STATUS_OK && size == sizeof(struct conclusion)) {
            add_pass(test, data, config.max);
        } else if (failure.status != STATUS_UNSUPPORTED) {
            const char *why = reason ? reason : "its reply was damaged";
            outcome->kind = OUTCOME_FAILED;
            outcome->detail = is_sized(test->pool)
                                  ? g_strdup_printf("workers=%d: %s", config.max, why)
                                  : g_strdup(why);
            outcome->stacks = size ? g_utf8_make_valid(data, (gssize)size) : NULL;
            break;
        } else if (test->skipped->len == 0) {
            g_string_assign(test->skipped, reason);
        }
    }
    test->rounds++;
    return true;
}

/* Runs rounds with new seeds until one fails or the time `until` has passed. Returns false as
 * check_run does. */
static bool run_test(struct test test, int64_t until, struct outcome *outcome, GError **error)
{
    const char *obstacle = property_obstacle(properties[test.property], &test.pool->source->design);
    *outcome = (struct outcome){.kind = OUTCOME_SKIPPED, .detail = g_strdup(obstacle)};
    if (obstacle)
        return true;
    g_autoptr(GString) sizes = g_string_new(NULL);
    g_autoptr(GString) remarks = g_string_new(NULL);
    g_autoptr(GString) skipped = g_string_new(NULL);
    test.sizes = sizes;
    test.remarks = remarks;
    test.skipped = skipped;
    do {
        if (!run_round(&test, outcome, error))
            return false;
        if (outcome->kind == OUTCOME_FAILED)
            return true;
    } while (sizes->len > 0 && timing_now() < until);
    outcome->kind = sizes->len > 0 ? OUTCOME_OK : OUTCOME_SKIPPED;
    outcome->detail = sizes->len > 0 ? describe_passes(&test) : g_strdup(skipped->str);
    return true;
}

/* Prints each outcome as a line, or collects the outcomes for one JSON object at the end. */
struct output {
    uint64_t seed;
    int label_width;
    json_object *results; /* The JSON array of results, or NULL if the output is text. */
    bool any_failed;
};

static void print_line(const struct output *output, const char *label, const char *property,
                       const struct outcome *outcome)
{
    static const char *const words[] = {
        [OUTCOME_OK] = "ok", [OUTCOME_SKIPPED] = "skipped", [OUTCOME_FAILED] = "FAILED"};
    g_autofree char *detail = text_for_terminal(outcome->detail);
    printf("%s%*s  %-*s  %-7s  %s", label, output->label_width - text_width(label), "",
           CHECK_PROPERTY_WIDTH, property, words[outcome->kind], detail);
    if (outcome->kind == OUTCOME_FAILED)
        printf(" (seed %" G_GUINT64_FORMAT ")", output->seed);
    putchar('\n');
    fflush(stdout);
    /* Stacks go to standard error, so that standard output has one line for each property. */
    g_auto(GStrv) lines = g_strsplit(outcome->stacks ? outcome->stacks : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *safe = text_for_terminal(*line);
        fprintf(stderr, "%s%s\n", *safe ? "    " : "", safe);
    }
}

static void output_add(struct output *output, const char *label, const char *property,
                       const struct outcome *outcome)
{
    static const char *const words[] = {
        [OUTCOME_OK] = "ok", [OUTCOME_SKIPPED] = "skipped", [OUTCOME_FAILED] = "failed"};
    output->any_failed |= outcome->kind == OUTCOME_FAILED;
    if (!output->results) {
        print_line(output, label, property, outcome);
        return;
    }
    json_object *result = json_object_new_object();
    field_put_text(result, "pool", label);
    field_put_text(result, "property", property);
    field_put_text(result, "outcome", words[outcome->kind]);
    field_put_text(result, "detail", outcome->detail);
    if (outcome->stacks)
        field_put_text(result, "stacks", outcome->stacks);
    json_object_array_add(output->results, result);
}

/* Counts the chosen properties, from index `first` on, that apply to the pool. */
static int count_to_try(const struct check *check, const struct resolved_pool *pool, int first)
{
    int count = 0;
    for (int i = first; properties[i]; i++)
        count +=
            (check->chosen & 1U << i) && !property_obstacle(properties[i], &pool->source->design);
    return count;
}

/* Returns false as check_run does. */
static bool check_pool(const struct check *check, const struct resolved_pool *pool,
                       struct output *output, GError **error)
{
    g_autofree char *label = label_of(pool);
    if (pool->source->broken) {
        output_add(output, label, "load",
                   &(struct outcome){OUTCOME_FAILED, pool->source->broken, NULL});
        return true;
    }
    if (case_pool_config_alone(pool, 1).reject != POOL_ABORT)
        fprintf(stderr,
                "poolbench: note: %s is checked with reject=abort, since its own policy hides "
                "which tasks were rejected\n",
                label);
    const int64_t end = timing_now() + check->time_ns;
    for (int i = 0; properties[i]; i++) {
        if (!(check->chosen & 1U << i))
            continue;
        /* Share the remaining time equally among the remaining properties. */
        int64_t now = timing_now(), remaining = count_to_try(check, pool, i);
        struct test test = {.pool = pool, .property = i, .seed = check->seed};
        struct outcome outcome;
        if (!run_test(test, now + (end - now) / MAX(remaining, 1), &outcome, error))
            return false;
        output_add(output, label, properties[i]->name, &outcome);
        g_free(outcome.detail);
        g_free(outcome.stacks);
    }
    return true;
}

bool check_run(const struct check *check, bool *passed, GError **error)
{
    struct output output = {check->seed,
                            .results = check->as_json ? json_object_new_array() : NULL};
    for (guint i = 0; i < check->pools->len; i++) {
        g_autofree char *label = label_of(pool_at(check, i));
        output.label_width = MAX(output.label_width, text_width(label));
    }
    bool finished = true;
    for (guint i = 0; i < check->pools->len && finished; i++)
        finished = check_pool(check, pool_at(check, i), &output, error);
    *passed = finished && !output.any_failed;
    if (output.results) {
        json_object *root = json_object_new_object();
        field_put_switch(root, "passed", *passed);
        json_object_object_add(root, "seed", json_object_new_uint64(check->seed));
        json_object_object_add(root, "results", output.results);
        json_output_print(root, stdout);
        json_object_put(root);
    }
    return finished;
}
