#include "harness/run/record.h"

#include "harness/plan/value.h"
#include "harness/trial/gbench.h"
#include "results/base/json_fields.h"
#include "results/file/values.h"
#include "results/model/result_set.h"

#include <errno.h>
#include <stdlib.h>

static json_object *benchmark_context(void)
{
    /* The library writes control characters unescaped. */
    g_autofree char *executable = g_strescape(program_invocation_name, NULL);
    char *text = gbench_empty_report(executable);
    json_object *report = json_tokener_parse(text);
    free(text);
    json_object *context = json_object_get(json_object_object_get(report, "context"));
    json_object_put(report);
    return context;
}

static json_object *describe_plan(const struct plan *plan)
{
    json_object *cases = json_object_new_array();
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan->cases->pdata[i];
        json_object *object = json_object_new_object();
        json_object *labels = json_object_new_array();
        json_object *specs = json_object_new_array();
        for (guint j = 0; j < plan_case->pools->len; j++) {
            const struct case_pool *case_pool = plan_case->pools->pdata[j];
            json_object_array_add(labels, json_object_new_string(case_pool->label));
            json_object_array_add(specs, json_object_new_string(case_pool->choice->spec->text));
        }
        field_put_text(object, "case", plan_case->name);
        json_object_object_add(object, "pools", labels);
        json_object_object_add(object, "specs", specs);
        field_put_count(object, "rounds", plan_case->rounds);
        if (plan_case->max_rounds > plan_case->rounds)
            field_put_count(object, "max_rounds", plan_case->max_rounds);
        field_put_count(object, "time_ns", plan_case->setting.time_ns);
        field_put_text(object, "pin", plan_case->placement->policy);
        json_object_array_add(cases, object);
    }
    return cases;
}

static void describe_plugins(const struct plan *plan, json_object *own)
{
    json_object *checksums = field_put_object(own, "plugins");
    json_object *libraries = field_put_object(own, "libraries");
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan->cases->pdata[i];
        for (guint j = 0; j < plan_case->pools->len; j++) {
            const struct pool_choice *choice =
                ((struct case_pool *)plan_case->pools->pdata[j])->choice;
            if (choice->source->checksum)
                field_put_text(checksums, choice->spec->name, choice->source->checksum);
            if (choice->source->library)
                field_put_text(libraries, choice->spec->name, choice->source->library);
        }
    }
}

static void describe_traces(const struct plan *plan, json_object *checksums)
{
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan->cases->pdata[i];
        const struct workload_params *params = &plan_case->setting.params;
        if (params->recording.count)
            field_put_text(checksums, params->file, params->recording.checksum);
    }
}

json_object *record_context(const struct plan *plan, const struct topology *topology,
                            const struct run_basis *basis)
{
    json_object *context = benchmark_context();
    json_object *own = field_put_object(context, "poolbench");
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, basis->seed);
    field_put_count(own, "format", RESULT_FORMAT);
    field_put_text(own, "version", POOLBENCH_VERSION);
    field_put_text(own, "command", basis->command_line);
    field_put_text(own, "seed", seed);
    field_put_switch(own, "complete", false);

    json_object *options = field_put_object(own, "options");
    field_put_number(options, "precision", basis->goal.precision);
    field_put_count(options, "budget_ns", basis->goal.budget_ns);
    field_put_switch(options, "explain", basis->explain);
    field_put_switch(options, "timeline", basis->timeline);

    json_object *build = field_put_object(own, "build");
    field_put_text(build, "type", BUILD_TYPE);
    field_put_text(build, "compiler", BUILD_COMPILER);
    field_put_text(build, "flags", BUILD_FLAGS);
    field_put_text(build, "sanitizers", BUILD_SANITIZERS);
    field_put_number(field_put_object(own, "calibration"), "work_steps_per_us",
                     basis->steps_per_us);
    struct facts machine = topology_describe(topology);
    json_object_object_add(own, "machine", facts_to_json(&machine));
    facts_clear(&machine);
    json_object_object_add(own, "plan", describe_plan(plan));
    describe_plugins(plan, own);
    describe_traces(plan, field_put_object(own, "traces"));
    return context;
}

static json_object *identify(const struct plan_case *plan_case, const struct case_pool *case_pool)
{
    json_object *object = json_object_new_object();
    field_put_text(object, "name", case_pool->name);
    field_put_text(object, "case", plan_case->name);
    field_put_text(object, "workload", plan_case->workload->name);
    field_put_text(object, "pool", case_pool->label);
    return object;
}

static void copy_fields(json_object *from, json_object *to)
{
    struct json_object_iter field;
    json_object_object_foreachC(from, field)
    {
        json_object_object_add(to, field.key, json_object_get(field.val));
    }
}

json_object *record_row(const struct plan_case *plan_case, const struct case_pool *case_pool,
                        int round, json_object *measured)
{
    const struct workload *workload = plan_case->workload;
    json_object *row = identify(plan_case, case_pool);
    field_put_text(row, "design", case_pool->setting.design->name);
    json_object *params = field_put_object(row, "params");
    for (const struct key *key = workload_common_keys; key->name; key++)
        value_describe(key, &case_pool->setting.params, params);
    for (const struct key *key = workload->keys; key && key->name; key++)
        value_describe(key, &case_pool->setting.params, params);
    json_object_object_add(row, "pool_params", case_pool_describe(case_pool));
    field_put_count(row, "workers", case_pool->setting.workers);
    field_put_switch(row, "reference", case_pool->reference);
    field_put_count(row, "repetition_index", round);
    field_put_text(row, "time_unit", "ns");
    field_put_text(row, "headline", plan_case->traits.headline);

    copy_fields(measured, row);
    field_put_text(json_object_object_get(row, "placement"), "policy",
                   plan_case->placement->policy);
    return row;
}

json_object *record_explanation(const struct plan_case *plan_case,
                                const struct case_pool *case_pool, json_object *counted)
{
    json_object *explanation = identify(plan_case, case_pool);
    copy_fields(counted, explanation);
    return explanation;
}

json_object *record_failure(const struct plan_case *plan_case, const struct case_pool *case_pool,
                            const char *status, const char *reason)
{
    json_object *failure = identify(plan_case, case_pool);
    field_put_text(failure, "status", status);
    field_put_text(failure, "reason", reason);
    if (g_strcmp0(status, case_pool->expected) == 0)
        field_put_switch(failure, "expected", true);
    return failure;
}
