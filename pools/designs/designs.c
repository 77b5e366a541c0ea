#include "pools/designs/designs.h"

#include <string.h>

#define ADDRESS(name) &(name),
const struct pool_design *const pool_designs[] = {POOL_DESIGNS(ADDRESS) NULL};

const struct pool_design *pool_design_find(const char *name)
{
    for (const struct pool_design *const *design = pool_designs; *design; design++)
        if (strcmp((*design)->name, name) == 0)
            return *design;
    return NULL;
}
