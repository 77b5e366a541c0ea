#include "results/file/context_json.h"

#include "results/base/error.h"
#include "results/file/format_1.h"
#include "results/file/values.h"
#include "results/model/result_set.h"

struct keyed_field {
    const char *key;
    size_t offset;
};

static const struct keyed_field sections[] = {
    {"options", offsetof(struct run_context, options)},
    {"build", offsetof(struct run_context, build)},
    {"calibration", offsetof(struct run_context, calibration)},
    {"machine", offsetof(struct run_context, machine)},
    {"plugins", offsetof(struct run_context, plugins)},
    {"libraries", offsetof(struct run_context, libraries)},
    {"traces", offsetof(struct run_context, traces)},
};

static const struct keyed_field trait_switches[] = {
    {"paced", offsetof(struct traits, paced)},
    {"times_tasks", offsetof(struct traits, times_tasks)},
    {"producers_wait", offsetof(struct traits, producers_wait)},
    {"replays", offsetof(struct traits, replays)},
};

static const char *text_or(json_object *object, const char *key, const char *fallback)
{
    return field_text(object, key) ? g_intern_string(field_text(object, key)) : fallback;
}

static struct traits traits_from_json(json_object *object)
{
    struct traits traits = {.topic = topic_named(field_text(object, "topic")),
                            .headline = text_or(object, "headline", METRIC_REAL_TIME),
                            .unit = text_or(object, "unit", "task")};
    /* Format 2 saved the rejection topic as "overload", so recognise the topic by its unit. */
    if (g_str_equal(traits.unit, "rejection"))
        traits.topic = TOPIC_REJECTION;
    for (size_t i = 0; i < G_N_ELEMENTS(trait_switches); i++)
        G_STRUCT_MEMBER(bool, &traits, trait_switches[i].offset) =
            field_switch(object, trait_switches[i].key);
    return traits;
}

static void traits_into_json(const struct traits *traits, json_object *object)
{
    field_put_text(object, "topic", topic_name(traits->topic));
    field_put_text(object, "headline", traits->headline);
    field_put_text(object, "unit", traits->unit);
    for (size_t i = 0; i < G_N_ELEMENTS(trait_switches); i++)
        field_put_switch(object, trait_switches[i].key,
                         G_STRUCT_MEMBER(bool, traits, trait_switches[i].offset));
}

static int count_of(json_object *object, const char *key)
{
    return MAX(0, json_object_get_int(field_of_type(object, key, json_type_int)));
}

static struct planned_case planned_from_json(json_object *object)
{
    struct planned_case planned = {
        .name = g_strdup(field_text(object, "case")),
        .id.workload = text_or(object, "workload", NULL),
        .pools = strings_from_json(json_object_object_get(object, "pools")),
        .specs = strings_from_json(json_object_object_get(object, "specs")),
        .rounds = count_of(object, "rounds"),
        .max_rounds = MAX(count_of(object, "rounds"), count_of(object, "max_rounds")),
        .time_ns = field_number(object, "time_ns"),
        .horizon_ns = fmax(field_number(object, "horizon_ns"), 0),
        .pin = text_or(object, "pin", NULL),
    };
    if (planned.id.workload) {
        facts_from_json(&planned.id.assignments, json_object_object_get(object, "assignments"),
                        NULL);
        planned.traits = traits_from_json(json_object_object_get(object, "traits"));
    } else {
        planned.id = format_1_case_id(planned.name);
        planned.traits = format_1_traits(&planned.id);
    }
    return planned;
}

static json_object *planned_to_json(const struct planned_case *planned)
{
    json_object *object = json_object_new_object();
    field_put_text(object, "case", planned->name);
    field_put_text(object, "workload", planned->id.workload);
    facts_into_json(&planned->id.assignments, field_put_object(object, "assignments"));
    traits_into_json(&planned->traits, field_put_object(object, "traits"));
    json_object_object_add(object, "pools", strings_to_json(planned->pools));
    json_object_object_add(object, "specs", strings_to_json(planned->specs));
    field_put_count(object, "rounds", planned->rounds);
    if (planned->max_rounds > planned->rounds)
        field_put_count(object, "max_rounds", planned->max_rounds);
    if (fabs(planned->time_ns) < 0x1p63)
        field_put_count(object, "time_ns", (int64_t)planned->time_ns);
    if (planned->horizon_ns > 0 && planned->horizon_ns < 0x1p63)
        field_put_count(object, "horizon_ns", (int64_t)planned->horizon_ns);
    if (planned->pin)
        field_put_text(object, "pin", planned->pin);
    return object;
}

static void list_from_json(GArray *list, json_object *array)
{
    g_array_set_size(list, (guint)json_count(array));
    for (guint i = 0; i < list->len; i++)
        facts_from_json(&g_array_index(list, struct facts, i), json_object_array_get_idx(array, i),
                        NULL);
}

static json_object *list_to_json(const GArray *list)
{
    json_object *array = json_object_new_array();
    for (guint i = 0; i < list->len; i++)
        json_object_array_add(array, facts_to_json(&g_array_index(list, struct facts, i)));
    return array;
}

static void tuning_from_json(struct tuning_record *tuning, json_object *object)
{
    facts_from_json(&tuning->search, object,
                    (const char *[]){"target", "candidates", "winner", "periods", NULL});
    list_from_json(tuning->target, json_object_object_get(object, "target"));
    list_from_json(tuning->candidates, json_object_object_get(object, "candidates"));
    list_from_json(tuning->periods, json_object_object_get(object, "periods"));
    facts_from_json(&tuning->winner, json_object_object_get(object, "winner"), NULL);
}

void tuning_into_json(const struct tuning_record *tuning, json_object *object)
{
    facts_into_json(&tuning->search, object);
    json_object_object_add(object, "target", list_to_json(tuning->target));
    if (tuning->winner.count)
        facts_into_json(&tuning->winner, field_put_object(object, "winner"));
    json_object_object_add(object, "candidates", list_to_json(tuning->candidates));
    if (tuning->periods->len)
        json_object_object_add(object, "periods", list_to_json(tuning->periods));
}

void conditions_from_json(struct run_context *context, json_object *object)
{
    facts_clear(&context->fitness);
    facts_clear(&context->warnings);
    facts_from_json(&context->fitness, json_object_object_get(object, "fitness"), NULL);
    json_object *warnings = json_object_object_get(object, "warnings");
    for (size_t i = 0; i < json_count(warnings); i++) {
        json_object *warning = json_object_array_get_idx(warnings, i);
        const char *message = field_text(warning, "message");
        if (message)
            facts_append(&context->warnings, (struct fact){text_or(warning, "kind", ""), FACT_TEXT,
                                                           NAN, (char *)message});
    }
}

json_object *conditions_into_json(const struct run_context *context, json_object *object)
{
    const struct facts *warnings = &context->warnings;
    facts_into_json(&context->fitness, field_put_object(object, "fitness"));
    json_object *array = json_object_new_array();
    for (size_t i = 0; i < warnings->count; i++) {
        json_object *warning = json_object_new_object();
        field_put_text(warning, "kind", warnings->items[i].key);
        field_put_text(warning, "message", warnings->items[i].text);
        json_object_array_add(array, warning);
    }
    json_object_object_add(object, "warnings", array);
    return object;
}

static bool check_context(json_object *object, GError **error)
{
    if (!json_object_is_type(object, json_type_object))
        return input_error(error, "the context is not an object");
    json_object *ours = field_of_type(object, "poolbench", json_type_object);
    double format = field_number(ours, "format");
    if (format > RESULT_FORMAT)
        return input_error(error, "the file has format %g, so it needs a newer poolbench", format);
    if (ours && !(format >= 1 && format == floor(format)))
        return input_error(error, "context.poolbench.format is not a number from 1 to %d",
                           RESULT_FORMAT);
    return true;
}

struct run_context *context_from_json(json_object *object, GError **error)
{
    if (!check_context(object, error))
        return NULL;
    struct run_context *context = run_context_new();
    facts_from_json(&context->host, object, (const char *[]){"poolbench", NULL});
    json_object *ours = field_of_type(object, "poolbench", json_type_object);
    json_object *complete = field_of_type(ours, "complete", json_type_boolean);
    context->format = json_object_get_int(json_object_object_get(ours, "format"));
    context->unfinished = complete && !json_object_get_boolean(complete);
    for (const char *const *key = (const char *[]){"version", "command", "seed", NULL}; *key; key++)
        facts_put_text(&context->run, *key, field_text(ours, *key));
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        facts_from_json(G_STRUCT_MEMBER_P(context, sections[i].offset),
                        json_object_object_get(ours, sections[i].key), NULL);
    json_object *plan = json_object_object_get(ours, "plan");
    for (size_t i = 0; i < json_count(plan); i++) {
        if (!field_text(json_object_array_get_idx(plan, i), "case"))
            continue;
        struct planned_case planned = planned_from_json(json_object_array_get_idx(plan, i));
        g_array_append_val(context->plan, planned);
    }
    conditions_from_json(context, ours);
    json_object *tuning = field_of_type(ours, "tuning", json_type_object);
    if (tuning)
        tuning_from_json(run_context_add_tuning(context), tuning);
    return context;
}

json_object *context_to_json(const struct run_context *context)
{
    json_object *object = facts_to_json(&context->host);
    json_object *ours = field_put_object(object, "poolbench");
    field_put_count(ours, "format", context->format);
    facts_into_json(&context->run, ours);
    field_put_switch(ours, "complete", !context->unfinished);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        facts_into_json(G_STRUCT_MEMBER_P(context, sections[i].offset),
                        field_put_object(ours, sections[i].key));
    json_object *plan = json_object_new_array();
    for (guint i = 0; i < context->plan->len; i++)
        json_object_array_add(
            plan, planned_to_json(&g_array_index(context->plan, struct planned_case, i)));
    json_object_object_add(ours, "plan", plan);
    conditions_into_json(context, ours);
    if (context->tuning)
        tuning_into_json(context->tuning, field_put_object(ours, "tuning"));
    return object;
}

struct run_context *context_from_report(const char *report)
{
    g_autoptr(json_object) object = json_tokener_parse(report);
    struct run_context *context = run_context_new();
    facts_from_json(&context->host, json_object_object_get(object, "context"), NULL);
    return context;
}

static const char *json_text(json_object *value)
{
    return value ? json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE) : "absent";
}

/* Describes the first difference between two JSON values, or returns NULL. Keys that only `now` has
 * are ignored, because a later release may record more keys. */
static char *first_difference(const char *place, json_object *then, json_object *now)
{
    char *difference = NULL;
    if (json_object_is_type(then, json_type_object) && json_object_is_type(now, json_type_object)) {
        struct json_object_iter field;
        json_object_object_foreachC(then, field)
        {
            g_autofree char *inner = g_strconcat(place, ".", field.key, NULL);
            if (!difference)
                difference =
                    first_difference(inner, field.val, json_object_object_get(now, field.key));
        }
    } else if (json_object_is_type(then, json_type_array) &&
               json_object_is_type(now, json_type_array) &&
               json_object_is_type(json_object_array_get_idx(now, 0), json_type_object)) {
        size_t length = MAX(json_object_array_length(then), json_object_array_length(now));
        for (size_t i = 0; i < length && !difference; i++) {
            g_autofree char *inner = g_strdup_printf("%s[%zu]", place, i);
            difference = first_difference(inner, json_object_array_get_idx(then, i),
                                          json_object_array_get_idx(now, i));
        }
    } else if (!json_object_equal(then, now)) {
        difference = g_strdup_printf("%s was %.200s and is now %.200s", place, json_text(then),
                                     json_text(now));
    }
    return difference;
}

static json_object *member_of(json_object *context, const char *key)
{
    json_object *ours = json_object_object_get(json_object_object_get(context, "poolbench"), key);
    return ours ? ours : json_object_object_get(context, key);
}

char *context_difference(const struct run_context *then, const struct run_context *now,
                         const char *const *keys, size_t *which)
{
    g_autoptr(json_object) before = context_to_json(then), after = context_to_json(now);
    for (*which = 0; keys[*which]; ++*which) {
        const char *key = keys[*which];
        char *difference = first_difference(key, member_of(before, key), member_of(after, key));
        if (difference)
            return difference;
    }
    return NULL;
}
