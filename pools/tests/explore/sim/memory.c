/* A heap that reuses nothing within a run. New memory is junk; freed memory and the gaps between
 * blocks are poison, which crashes when followed as a pointer and shows any write. */
#include "pools/tests/explore/sim/parts.h"

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

enum { HEAP_BYTES = 1 << 20, GRAIN = 16, JUNK = 0xa5, POISON = 0xdd };

struct block {
    size_t start, size;
    struct sim_site site;
    bool live;
};

static alignas(4096) unsigned char heap[HEAP_BYTES];
static size_t used;
static struct block blocks[HEAP_BYTES / GRAIN];
static size_t block_count;
/* The block that each grain of the heap belongs to. A block also owns the gap after it. */
static struct block *owners[HEAP_BYTES / GRAIN];

void memory_reset(void)
{
    used = 0;
    block_count = 0;
}

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

void *sim_alloc(size_t size, size_t alignment, struct sim_site site)
{
    size_t start = round_up(used, alignment), end = round_up(start + size, GRAIN) + GRAIN;
    if (size > HEAP_BYTES || end > HEAP_BYTES)
        sim_fail("the simulated heap is full at %s:%d", site.file, site.line);
    struct block *block = &blocks[block_count++];
    *block = (struct block){start, size, site, true};
    for (size_t grain = used / GRAIN; grain < end / GRAIN; grain++)
        owners[grain] = block;
    memset(heap + used, POISON, end - used);
    memset(heap + start, JUNK, size);
    used = end;
    sim_plain_write(heap + start, size);
    return heap + start;
}

static struct block *block_at(const void *address)
{
    size_t offset = (uintptr_t)address - (uintptr_t)heap;
    return offset < used ? owners[offset / GRAIN] : NULL;
}

void memory_check_access(const void *address)
{
    struct block *block = block_at(address);
    if (block && !block->live)
        sim_fail("use after free of a block from %s:%d", block->site.file, block->site.line);
}

void memory_describe(const void *address, char *text, size_t size)
{
    struct block *block = block_at(address);
    if (block)
        snprintf(text, size, "in the word at offset %td of a block from %s:%d",
                 (const unsigned char *)address - (heap + block->start), block->site.file,
                 block->site.line);
    else
        snprintf(text, size, "outside the heap");
}

void sim_free(void *memory)
{
    if (!memory)
        return;
    struct block *block = block_at(memory);
    if (!block || memory != heap + block->start)
        sim_fail("free of an address that was not allocated");
    memory_check_access(memory);
    sim_plain_write(memory, block->size);
    block->live = false;
    memset(memory, POISON, block->size);
}

void sim_discard(void *memory, size_t size)
{
    sim_step();
    memset(memory, 0, size);
}

void memory_check_end(void)
{
    for (struct block *block = blocks; block < blocks + block_count; block++)
        if (block->live)
            sim_fail("leak of a block from %s:%d", block->site.file, block->site.line);
    if (used == 0 || (heap[0] == POISON && memcmp(heap, heap + 1, used - 1) == 0))
        return;
    unsigned char *written = heap;
    while (*written == POISON)
        written++;
    struct sim_site site = block_at(written)->site;
    sim_fail("write after free or out of bounds, at a block from %s:%d", site.file, site.line);
}
