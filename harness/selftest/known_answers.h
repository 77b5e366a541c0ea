/* Defines runs whose results are known beforehand. `selftest` uses them to check the harness. */
#ifndef HARNESS_SELFTEST_KNOWN_ANSWERS_H
#define HARNESS_SELFTEST_KNOWN_ANSWERS_H

#include "results/analysis/analysis.h"

struct known_answer {
    const char *name;
    const char *summary;   /* A sentence for --help. */
    const char *arguments; /* The arguments to pass to `poolbench run`. */
    /* Returns whether the check passed, and describes in `saw` what it found and what it expected.
     * The analysis has at least one case, and no failure. */
    bool (*judge)(const struct analysis *analysis, GString *saw);
};

/* An entry with a NULL name ends this array. */
extern const struct known_answer known_answers[];

#endif
