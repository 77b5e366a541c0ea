#include "results/file/values.h"

void facts_from_json(struct facts *facts, json_object *object, const char *const *except)
{
    static const enum fact_type types[] = {
        [json_type_boolean] = FACT_SWITCH, [json_type_double] = FACT_NUMBER,
        [json_type_int] = FACT_COUNT,      [json_type_object] = FACT_LIST,
        [json_type_array] = FACT_LIST,     [json_type_string] = FACT_TEXT};
    if (!json_object_is_type(object, json_type_object))
        return;
    json_object_iter field;
    json_object_object_foreachC(object, field)
    {
        if (!field.val || (except && g_strv_contains(except, field.key)))
            continue;
        enum fact_type type = types[json_object_get_type(field.val)];
        double number =
            type == FACT_SWITCH ? json_object_get_boolean(field.val) : field_as_number(field.val);
        const char *text = type == FACT_TEXT
                               ? json_object_get_string(field.val)
                               : json_object_to_json_string_ext(field.val, JSON_C_TO_STRING_PLAIN);
        facts_append(facts, (struct fact){field.key, type, number, (char *)text});
    }
}

json_object *facts_into_json(const struct facts *facts, json_object *object)
{
    for (size_t i = 0; i < facts->count; i++) {
        const struct fact *fact = &facts->items[i];
        if (fact->type == FACT_TEXT)
            field_put_text(object, fact->key, fact->text);
        else if (fact->type == FACT_LIST)
            json_object_object_add(object, fact->key, json_tokener_parse(fact->text));
        else if (fact->type == FACT_SWITCH)
            field_put_switch(object, fact->key, fact->number != 0);
        else if (fact->type == FACT_COUNT && fabs(fact->number) < 0x1p63)
            field_put_count(object, fact->key, (int64_t)fact->number);
        else if (isfinite(fact->number))
            field_put_number(object, fact->key, fact->number);
    }
    return object;
}

json_object *facts_to_json(const struct facts *facts)
{
    return facts_into_json(facts, json_object_new_object());
}

GStrv strings_from_json(json_object *array)
{
    GStrv strings = g_new0(char *, json_count(array) + 1);
    for (size_t i = 0; i < json_count(array); i++) {
        const char *text = json_object_get_string(json_object_array_get_idx(array, i));
        strings[i] = g_strdup(text ? text : "");
    }
    return strings;
}

json_object *strings_to_json(GStrv strings)
{
    json_object *array = json_object_new_array();
    for (; strings && *strings; strings++)
        json_object_array_add(array, json_object_new_string(*strings));
    return array;
}

size_t json_count(json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

char *json_line(json_object *value)
{
    return g_utf8_make_valid(json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE),
                             -1);
}
