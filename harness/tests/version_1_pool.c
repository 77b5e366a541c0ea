/* A plug-in as it was written for version 1 of the description. It has its own copy of that
 * version's types and must never follow plugin.h. Its keys have names that poolbench uses too. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct key {
    const char *name, *fallback, *help;
};

struct description {
    int version;
    const char *name, *summary;
    unsigned traits;
    int max_workers, capacity;
    const struct key *keys;
    const char *(*configure)(const char *key, const char *value);
    const char *const *counters;
    int64_t (*read_counter)(int index);
};

const struct description *poolbench_describe(int version);
void *poolbench_create(int workers);
int poolbench_execute(void *handle, void (*task)(void *), void *arg);
void poolbench_destroy(void *handle);

static const char *configure(const char *key, const char *value)
{
    (void)key;
    return strcmp(value, "small") == 0 || strcmp(value, "large") == 0 ? NULL
                                                                      : "give small or large";
}

const struct description *poolbench_describe(int version)
{
    (void)version;
    static struct key keys[] = {
        {"grain", "small", "Its own grain"},   {"task", "small", "Its own task"},
        {"memory", "small", "Its own memory"}, {"queue", "small", "Its own queue"},
        {"work", "small", "Its own work"},     {0},
    };
    if (getenv("FIRST_KEY"))
        keys[0].name = getenv("FIRST_KEY");
    /* What follows the description shows if it is read as a later version's field. */
    static const struct {
        struct description description;
        const char *beyond;
    } padded = {{1, "first", "Of version 1", 0, 3, 0, keys, configure, NULL, NULL},
                "beyond its end"};
    return &padded.description;
}

void *poolbench_create(int workers)
{
    (void)workers;
    static int pool;
    return &pool;
}

int poolbench_execute(void *handle, void (*task)(void *), void *arg)
{
    (void)handle;
    task(arg);
    return 0;
}

void poolbench_destroy(void *handle)
{
    (void)handle;
}
