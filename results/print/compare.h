/* Prints a comparison. The caller checks the stream for errors. */
#ifndef RESULTS_PRINT_COMPARE_H
#define RESULTS_PRINT_COMPARE_H

#include "results/analysis/analysis.h"

#include <stdio.h>

#define COMPARE_DRIFT \
    "The intervals allow for the machine's drift only where both runs timed the same controls."

/* For people, in units. */
void compare_print_text(const struct comparison *comparison, FILE *out);
/* Only what that ends on: one screen. */
void compare_print_answer(const struct comparison *comparison, FILE *out);
void compare_print_markdown(const struct comparison *comparison, FILE *out);
void compare_print_latex(const struct comparison *comparison, FILE *out);
/* For programs, in plain numbers. */
void compare_print_json(const struct comparison *comparison, FILE *out);
void compare_print_csv(const struct comparison *comparison, FILE *out);

/* The text table of a file, with each case's own baseline and metric, for the end of a run, which
 * has already given its warnings. */
void compare_print_run(const struct result_set *set, FILE *out);

#endif
