/* A task of your own: it compresses a 64 KiB block of text. Its argument is zlib's level, 1 to 9.
 *
 *     cc -O2 -shared -fPIC zlib_task.c -o zlib-task.so -lz
 *     poolbench run --workload flood:task=./zlib-task.so,task-arg=1
 */
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { BLOCKS = 4, BLOCK_BYTES = 65536 };

struct state {
    int level;
    unsigned char blocks[BLOCKS][BLOCK_BYTES];
    uLong checksums[BLOCKS]; /* Of each block, once compressed. */
    atomic_bool wrong;
};

void *poolbench_task_create(const char *argument);
void poolbench_task_run(void *state, uint64_t index);
int poolbench_task_destroy(void *state);

/* Returns a checksum of the output, or 0 on failure. */
static uLong compress_block(const struct state *state, uint64_t block)
{
    unsigned char output[BLOCK_BYTES];
    uLongf size = sizeof output;
    int status = compress2(output, &size, state->blocks[block], BLOCK_BYTES, state->level);
    return status == Z_OK ? adler32(1, output, (uInt)size) : 0;
}

static void fill_with_words(unsigned char *text, unsigned seed)
{
    static const char *const words[] = {"a ",    "thread ", "pool ",   "runs ",
                                        "each ", "task ",   "once.\n", "queued "};
    const char *next = "";
    for (size_t i = 0; i < BLOCK_BYTES; i++) {
        if (!*next)
            next = words[rand_r(&seed) % (sizeof words / sizeof *words)];
        text[i] = (unsigned char)*next++;
    }
}

/* Called once per process, and not timed. Returns NULL on failure. */
void *poolbench_task_create(const char *argument)
{
    const char *level = *argument ? argument : "1";
    bool is_level = strlen(level) == 1 && *level >= '1' && *level <= '9';
    struct state *state = is_level ? calloc(1, sizeof *state) : NULL;
    if (!state)
        return NULL;
    state->level = *level - '0';
    for (unsigned block = 0; block < BLOCKS; block++) {
        fill_with_words(state->blocks[block], block);
        state->checksums[block] = compress_block(state, block);
    }
    return state;
}

/* Called from many threads at once. Every pool gets the same indexes, and so the same blocks. */
void poolbench_task_run(void *state, uint64_t index)
{
    struct state *self = state;
    uLong checksum = compress_block(self, index % BLOCKS);
    if (checksum == 0 || checksum != self->checksums[index % BLOCKS])
        self->wrong = true;
}

/* 0 if the work came out right. */
int poolbench_task_destroy(void *state)
{
    bool wrong = ((struct state *)state)->wrong;
    free(state);
    return wrong;
}
