/* JSON that the program prints for other programs. */
#ifndef RESULTS_PRINT_JSON_OUTPUT_H
#define RESULTS_PRINT_JSON_OUTPUT_H

#include <json.h>
#include <stdio.h>

/* With any invalid UTF-8 replaced. */
json_object *json_output_text(const char *text);
/* To 15 digits; null unless it is finite. */
json_object *json_output_number(double number);
/* Trades the object for its text, which prints on one line and takes far less memory. */
json_object *json_output_one_line(json_object *object);
void json_output_print(json_object *root, FILE *out);

#endif
