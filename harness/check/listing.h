/* The outcomes of a check: as lines while it runs, or as one JSON object at its end. */
#ifndef HARNESS_CHECK_LISTING_H
#define HARNESS_CHECK_LISTING_H

#include "harness/check/outcome.h"

enum { LISTING_NAME_WIDTH = 14 };

struct listing;

/* `pools` is of struct checked_pool. */
struct listing *listing_begin(const GPtrArray *pools, uint64_t seed, bool as_json);
void listing_add(struct listing *listing, const struct checked_pool *pool, const char *property,
                 const struct outcome *outcome);
/* Frees it. A check that was cut short has not passed. */
void listing_end(struct listing *listing, bool passed);

#endif
