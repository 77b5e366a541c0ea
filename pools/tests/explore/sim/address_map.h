/* Numbers the addresses that a run touches, in order of first use. The numbers therefore do not
 * depend on where the process was loaded. */
#ifndef POOLS_TESTS_EXPLORE_SIM_ADDRESS_MAP_H
#define POOLS_TESTS_EXPLORE_SIM_ADDRESS_MAP_H

#include "pools/tests/explore/sim/sim.h"

enum { MAP_BITS = 15, MAP_SLOTS = 1 << MAP_BITS, MAP_ADDRESSES = MAP_SLOTS / 2 };

/* A slot is in use only if its number leads back to it, so setting `count` to 0 empties the map. */
struct address_map {
    unsigned count;
    uint16_t numbers[MAP_SLOTS];
    struct {
        uintptr_t address;
        unsigned slot;
    } entries[MAP_ADDRESSES];
};

static inline unsigned address_map_number(struct address_map *map, uintptr_t address, bool *is_new)
{
    unsigned slot = (unsigned)(address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - MAP_BITS));
    for (;; slot = (slot + 1) % MAP_SLOTS) {
        unsigned number = map->numbers[slot];
        *is_new = number >= map->count || map->entries[number].slot != slot;
        if (*is_new)
            break;
        if (map->entries[number].address == address)
            return number;
    }
    if (map->count == MAP_ADDRESSES)
        sim_fail("the script touches too many addresses; raise MAP_BITS");
    map->entries[map->count].address = address;
    map->entries[map->count].slot = slot;
    return map->numbers[slot] = (uint16_t)map->count++;
}

#endif
