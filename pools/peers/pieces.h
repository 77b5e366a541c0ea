/* Divides a loop into numbered pieces of `grain` items. Each peer distributes the pieces among its
 * threads in its own way. All peers thus make the same calls of `body`, and do the same work. */
#ifndef POOLS_PEERS_PIECES_H
#define POOLS_PEERS_PIECES_H

#include <stdint.h>

struct pieces {
    uint64_t items, grain; /* Both are at least 1. */
    void (*body)(void *arg, uint64_t begin, uint64_t end);
    void *arg;
};

static inline uint64_t pieces_count(const struct pieces *pieces)
{
    return (pieces->items - 1) / pieces->grain + 1;
}

static inline void pieces_run(const struct pieces *pieces, uint64_t index)
{
    uint64_t begin = index * pieces->grain;
    uint64_t end = pieces->items - begin > pieces->grain ? begin + pieces->grain : pieces->items;
    pieces->body(pieces->arg, begin, end);
}

#endif
