/* The program's only GError domain. An error in this domain means that the user's input cannot be
 * used. */
#ifndef RESULTS_BASE_ERROR_H
#define RESULTS_BASE_ERROR_H

#include <glib.h>
#include <stdbool.h>

#define INPUT_ERROR g_quark_from_static_string("poolbench-input")

/* Sets *error and evaluates to false. The message should say what is wrong, where, and how to fix
 * it. */
#define input_error(error, ...) (g_set_error((error), INPUT_ERROR, 0, __VA_ARGS__), false)

#endif
