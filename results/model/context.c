#include "results/model/context.h"

static void clear_planned_case(void *data)
{
    struct planned_case *planned = data;
    g_free(planned->name);
    facts_clear(&planned->id.assignments);
    g_strfreev(planned->pools);
    g_strfreev(planned->specs);
}

struct run_context *run_context_new(void)
{
    struct run_context *context = g_new0(struct run_context, 1);
    context->plan = g_array_new(FALSE, FALSE, sizeof(struct planned_case));
    g_array_set_clear_func(context->plan, clear_planned_case);
    return context;
}

static GArray *facts_array_new(void)
{
    GArray *array = g_array_new(FALSE, TRUE, sizeof(struct facts));
    g_array_set_clear_func(array, (GDestroyNotify)facts_clear);
    return array;
}

struct tuning_record *run_context_add_tuning(struct run_context *context)
{
    context->tuning = g_new0(struct tuning_record, 1);
    context->tuning->target = facts_array_new();
    context->tuning->candidates = facts_array_new();
    context->tuning->periods = facts_array_new();
    return context->tuning;
}

static void tuning_free(struct tuning_record *tuning)
{
    facts_clear(&tuning->search);
    facts_clear(&tuning->winner);
    g_array_unref(tuning->target);
    g_array_unref(tuning->candidates);
    g_array_unref(tuning->periods);
    g_free(tuning);
}

void run_context_free(struct run_context *context)
{
    if (!context)
        return;
    struct facts *all[] = {&context->host,    &context->run,         &context->options,
                           &context->build,   &context->calibration, &context->machine,
                           &context->fitness, &context->plugins,     &context->libraries,
                           &context->traces,  &context->warnings};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        facts_clear(all[i]);
    g_array_unref(context->plan);
    g_clear_pointer(&context->tuning, tuning_free);
    g_free(context);
}
