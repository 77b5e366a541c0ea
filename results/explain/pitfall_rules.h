/* The signs of a badly configured pool, each read from one pool's rounds on one case. */
#ifndef RESULTS_EXPLAIN_PITFALL_RULES_H
#define RESULTS_EXPLAIN_PITFALL_RULES_H

#include "results/model/result_set.h"

struct pitfall {
    double severity; /* Ranks the pools that one rule finds. */
    char *figures;   /* Follows the pool's label in a sentence; NULL if the pitfall is absent. */
};

struct pitfall_rule {
    const char *headline;
    const char *cure;
    /* The pool has rows, and did not fail. The caller frees the figures with g_free. */
    struct pitfall (*find)(const struct result_pool *result, const struct result_case *owner);
};

/* Ends with a NULL headline. */
extern const struct pitfall_rule pitfall_rules[];

#endif
