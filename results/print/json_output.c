#include "results/print/json_output.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { STYLE = JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE };

void json_output_put_number(json_object *object, const char *key, double number)
{
    g_autofree char *text = g_strdup_printf("%.15g", number);
    json_object_object_add(object, key,
                           isfinite(number) ? json_object_new_double_s(number, text) : NULL);
}

json_object *json_output_one_line(json_object *object)
{
    json_object *line = json_object_new_boolean(0);
    json_object_set_serializer(line, json_object_userdata_to_json_string,
                               strdup(json_object_to_json_string_ext(object, STYLE)),
                               json_object_free_userdata);
    json_object_put(object);
    return line;
}

void json_output_print(json_object *root, FILE *out)
{
    fprintf(out, "%s\n", json_object_to_json_string_ext(root, STYLE | JSON_C_TO_STRING_PRETTY));
}
