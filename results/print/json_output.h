/* JSON that the program prints for other programs. */
#ifndef RESULTS_PRINT_JSON_OUTPUT_H
#define RESULTS_PRINT_JSON_OUTPUT_H

#include <json.h>
#include <stdio.h>

/* Returns a JSON string, with any invalid UTF-8 replaced. */
json_object *json_output_text(const char *text);
/* Returns a JSON number of 15 digits, or null if the number is not finite. */
json_object *json_output_number(double number);
/* Frees the object and returns a stand-in that prints the same JSON on one line. The stand-in takes
 * far less memory. */
json_object *json_output_one_line(json_object *object);
void json_output_print(json_object *root, FILE *out);

#endif
