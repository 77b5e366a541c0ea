/* Prints an answer. The caller checks the stream for errors. */
#ifndef RESULTS_PRINT_COMPARE_H
#define RESULTS_PRINT_COMPARE_H

#include "results/explain/answer.h"

#include <stdio.h>

#define COMPARE_DRIFT \
    "The intervals allow for the machine's drift only where both runs timed the same controls."

/* The next four functions print for people, with units. */
void compare_print_text(const struct answer *answer, FILE *out);
/* Prints only the scoreboard, the sentences and the warnings that may change them. */
void compare_print_answer(const struct answer *answer, FILE *out);
void compare_print_markdown(const struct answer *answer, FILE *out);
void compare_print_latex(const struct answer *answer, FILE *out);
/* These print for programs, in plain numbers. */
void compare_print_json(const struct answer *answer, FILE *out);
void compare_print_csv(const struct answer *answer, FILE *out);

#endif
