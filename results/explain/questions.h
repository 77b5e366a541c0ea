/* The standing questions: where the 1.6 and 1.8 designs differ, what one worker costs against
 * several, and from what task size a new thread costs as little as a reused one. */
#ifndef RESULTS_EXPLAIN_QUESTIONS_H
#define RESULTS_EXPLAIN_QUESTIONS_H

#include "results/analysis/analysis.h"

/* Adds a paragraph for each question that the run has the pools and the cases for. */
void questions_answer(const struct comparison *comparison, GPtrArray *sentences);

#endif
