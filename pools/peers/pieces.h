/* A loop as numbered pieces. Each peer shares the pieces out in its own way, and all make the same
 * calls of the body, so that they do the same work. */
#ifndef POOLS_PEERS_PIECES_H
#define POOLS_PEERS_PIECES_H

#include <stdint.h>

struct pieces {
    uint64_t items, grain; /* Both at least 1. */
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
