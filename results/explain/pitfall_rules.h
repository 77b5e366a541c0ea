/* The signs of a badly configured pool, each read from one pool's rounds on one case. */
#ifndef RESULTS_EXPLAIN_SYMPTOMS_H
#define RESULTS_EXPLAIN_SYMPTOMS_H

#include "results/model/result_set.h"

struct sighting {
    double severity; /* Ranks the sightings of one symptom. */
    char *figures;   /* Follows the pool's label in a sentence; NULL if the symptom is absent. */
};

struct symptom {
    const char *headline;
    const char *cure;
    /* The series has rows, and did not fail. The caller frees the figures with g_free. */
    struct sighting (*look)(const struct result_pool *result, const char *workload);
};

/* Ends with a NULL headline. */
extern const struct symptom symptoms[];

#endif
