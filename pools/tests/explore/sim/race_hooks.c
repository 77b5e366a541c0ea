/* Code compiled with -fsanitize=thread calls these before each plain access. They replace the
 * sanitizer's own runtime, which is not linked. */
#include "pools/tests/explore/sim/sim.h"

#include <string.h>

/* Only the symbol has the sanitizer's name, because GCC may declare that name with another type. */
#define HOOK(result, name, ...)                               \
    result hook_##name(__VA_ARGS__) __asm__("__tsan_" #name); \
    result hook_##name(__VA_ARGS__)

#define SIZED_HOOKS(prefix, size)                 \
    HOOK(void, prefix##read##size, void *memory)  \
    {                                             \
        sim_plain_read(memory, size);             \
    }                                             \
    HOOK(void, prefix##write##size, void *memory) \
    {                                             \
        sim_plain_write(memory, size);            \
    }

SIZED_HOOKS(, 1)
SIZED_HOOKS(, 2)
SIZED_HOOKS(, 4)
SIZED_HOOKS(, 8)
SIZED_HOOKS(, 16)
SIZED_HOOKS(unaligned_, 2)
SIZED_HOOKS(unaligned_, 4)
SIZED_HOOKS(unaligned_, 8)
SIZED_HOOKS(unaligned_, 16)

HOOK(void, read_range, void *memory, size_t size)
{
    sim_plain_read(memory, size);
}

HOOK(void, write_range, void *memory, size_t size)
{
    sim_plain_write(memory, size);
}

/* Newer versions of Clang call the next three in place of the C library's functions. */
HOOK(void *, memset, void *to, int byte, size_t size)
{
    sim_plain_write(to, size);
    return memset(to, byte, size);
}

HOOK(void *, memmove, void *to, const void *from, size_t size)
{
    sim_plain_read(from, size);
    sim_plain_write(to, size);
    return memmove(to, from, size);
}

HOOK(void *, memcpy, void *to, const void *from, size_t size)
{
    return hook_memmove(to, from, size);
}

HOOK(void, init, void)
{
}

HOOK(void, func_entry, void *caller)
{
    (void)caller;
}

HOOK(void, func_exit, void)
{
}
