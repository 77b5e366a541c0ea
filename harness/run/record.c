#include "harness/run/record.h"

#include "harness/catalog/task_source.h"
#include "harness/trial/gbench.h"
#include "results/file/context_json.h"
#include "results/model/result_set.h"
#include "workloads/tasks/value.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

static struct run_context *host_context(void)
{
    /* Google Benchmark would write control characters in the name unescaped. */
    g_autofree char *executable = g_strescape(program_invocation_name, NULL);
    char *report = gbench_empty_report(executable);
    struct run_context *context = context_from_report(report);
    free(report);
    return context;
}

static void add_case(struct run_context *context, const struct plan_case *plan_case)
{
    const struct workload_params *params = &plan_case->setting.params;
    struct planned_case planned = {
        .name = g_strdup(plan_case->name),
        .id.workload = plan_case->id.workload,
        .traits = plan_case->traits,
        .pools = g_new0(char *, plan_case->pools->len + 1),
        .specs = g_new0(char *, plan_case->pools->len + 1),
        .rounds = plan_case->rounds,
        .max_rounds = plan_case->max_rounds,
        .time_ns = (double)plan_case->setting.time_ns,
        .horizon_ns = plan_case->traits.replays ? 0 : (double)plan_case->setting.time_ns,
        .pin = g_intern_string(plan_case->placement->policy),
    };
    facts_put_all(&planned.id.assignments, &plan_case->id.assignments);
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = case_pool_at(plan_case, i);
        planned.pools[i] = g_strdup(case_pool->label);
        planned.specs[i] = g_strdup(case_pool->spec->text);
        facts_put_text(&context->plugins, case_pool->spec->name, case_pool->source->checksum);
        facts_put_text(&context->libraries, case_pool->spec->name, case_pool->source->library);
    }
    if (params->task) {
        const struct task_source *task = task_source_find(params, NULL);
        facts_put_text(&context->plugins, params->task, task->checksum);
        facts_put_text(&context->libraries, params->task, task->libraries);
    }
    if (params->profile.input_path)
        facts_put_text(&context->traces, params->profile.input_path,
                       params->profile.input_checksum);
    g_array_append_val(context->plan, planned);
}

struct run_context *record_context(const struct plan *plan, const struct topology *topology,
                                   const struct run_basis *basis)
{
    struct run_context *context = host_context();
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, basis->seed);
    context->format = RESULT_FORMAT;
    facts_put_text(&context->run, "version", POOLBENCH_VERSION);
    facts_put_text(&context->run, "command", basis->command_line);
    facts_put_text(&context->run, "seed", seed);

    facts_put_number(&context->options, "margin", basis->stopping.margin);
    facts_put_number(&context->options, "precision", basis->stopping.precision);
    facts_put_count(&context->options, "budget_ns", basis->stopping.budget_ns);
    facts_put_count(&context->options, "added_budget_ns", basis->stopping.added_ns);
    bool explain = false, timeline = false;
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan_case_at(plan, i);
        explain |= plan_case->explain;
        timeline |= plan_case->timeline;
    }
    facts_put_switch(&context->options, "explain", explain);
    facts_put_switch(&context->options, "timeline", timeline);

    facts_put_text(&context->build, "type", BUILD_TYPE);
    facts_put_text(&context->build, "compiler", BUILD_COMPILER);
    facts_put_text(&context->build, "flags", BUILD_FLAGS);
    facts_put_text(&context->build, "sanitizers", BUILD_SANITIZERS);
    speed_record(basis->speed, &context->calibration);
    context->machine = topology_describe(topology);
    for (guint i = 0; i < plan->cases->len; i++)
        add_case(context, plan_case_at(plan, i));
    return context;
}

static void put_value(struct facts *facts, const struct key *key, const void *source)
{
    struct value value = value_load(key, source);
    if (key->type == KEY_DISTRIBUTION && value.field.distribution.shape != KEY_CONSTANT) {
        g_autofree char *name = g_strconcat(key->name, "_distribution", NULL);
        g_autofree char *text = distribution_text(&value.field.distribution);
        facts_put_text(facts, name, text);
    }
    switch (key->type) {
    case KEY_COUNT:
    case KEY_BYTES:
    case KEY_DURATION:
    case KEY_DISTRIBUTION:
        facts_put_count(facts, key->name, llround(value_number(key, source)));
        break;
    case KEY_RATE:
    case KEY_FACTOR:
    case KEY_PERCENT:
        facts_put_number(facts, key->name, value.field.real);
        break;
    case KEY_SWITCH:
        facts_put_switch(facts, key->name, value.field.on);
        break;
    case KEY_CHOICE:
        facts_put_text(facts, key->name, key->choices[value.field.count]);
        break;
    case KEY_TEXT:
        facts_put_text(facts, key->name, value.field.text);
        break;
    }
}

/* Returns whether to record the key. A key that has no default is off when its value is 0, and is
 * then left out. Counts and texts are always recorded. */
static bool applies(const struct key *key, const void *source)
{
    return key->fallback || key->type == KEY_TEXT || key->type == KEY_COUNT ||
           value_number(key, source) != 0;
}

static void settings_of_workload(const struct case_pool *case_pool, struct facts *facts)
{
    for (const struct key *key = workload_common_keys; key->name; key++)
        if (key->fallback || value_number(key, &case_pool->setting.params) != 0)
            put_value(facts, key, &case_pool->setting.params);
    for (const struct key *key = case_pool->workload->keys; key && key->name; key++)
        if (applies(key, &case_pool->setting.params))
            put_value(facts, key, &case_pool->setting.params);
}

static void settings_of_pool(const struct case_pool *case_pool, struct facts *facts)
{
    struct pool_config config = case_pool->setting.config;
    if (config.queue == POOL_QUEUE_HANDOFF)
        config.capacity = 0;
    if (case_pool->setting.design->abilities & POOL_SIZED)
        facts_put_count(facts, "workers", config.max);
    for (const struct key *key = pool_keys; key->name; key++)
        if (source_has_builtin_key(case_pool->source, key->name) && applies(key, &config))
            put_value(facts, key, &config);
    for (guint i = 0; i < case_pool->own_settings->len; i++) {
        const struct assignment *own = assignment_at(case_pool->own_settings, i);
        facts_put_text(facts, own->key, own->value);
    }
    facts_put_number(facts, "handicap", case_pool->handicap);
}

struct row_settings record_settings(const struct plan_case *plan_case,
                                    const struct case_pool *case_pool)
{
    struct row_settings settings = {
        .design = g_intern_string(case_pool->setting.design->name),
        .pin = g_intern_string(plan_case->placement->policy),
        .workers = case_pool->setting.workers,
        .reference = case_pool->reference,
        .no_threads = !(case_pool->setting.design->abilities & POOL_THREADS),
        .thread_per_task = workload_thread_per_task(&case_pool->setting)};
    /* Take the workload's keys from the plan, not from `case_pool`: tune may pass a copy whose
     * workload is a trace that it composed. */
    settings_of_workload(case_pool_at(plan_case, 0), &settings.params);
    settings_of_pool(case_pool, &settings.pool_params);
    return settings;
}
