/* Which of the mutations in mutants.cmake is switched on. */
#include "pools/tests/explore/sim/sim.h"

#include <string.h>

static const char *selected;

void sim_select_mutant(const char *name)
{
    selected = name;
}

bool sim_is_mutant(const char *name)
{
    return selected && strcmp(selected, name) == 0;
}
