/* Helps to print JSON for other programs to read. */
#ifndef RESULTS_PRINT_JSON_OUTPUT_H
#define RESULTS_PRINT_JSON_OUTPUT_H

#include <json.h>
#include <stdio.h>

/* Adds a number with 15 significant digits, or null if the number is not finite. */
void json_output_put_number(json_object *object, const char *key, double number);
/* Frees the object, and returns a replacement that prints as the same JSON on one line. The
 * replacement holds only that text, so it takes far less memory. */
json_object *json_output_one_line(json_object *object);
void json_output_print(json_object *root, FILE *out);

#endif
