/* Prints the outcomes of a check, either line by line or as one JSON object at the end. */
#ifndef HARNESS_CHECK_LISTING_H
#define HARNESS_CHECK_LISTING_H

#include "harness/check/outcome.h"

enum { LISTING_NAME_WIDTH = 14 };

struct listing;

/* Each element of `pools` is a struct checked_pool. */
struct listing *listing_begin(const GPtrArray *pools, uint64_t seed, bool as_json);
void listing_add(struct listing *listing, const struct checked_pool *pool, const char *property,
                 const struct outcome *outcome);
/* Prints the JSON, if any, and frees the listing. `passed` is false if the check was cut short. */
void listing_end(struct listing *listing, bool passed);

#endif
