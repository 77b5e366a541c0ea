/* GThreadPool, exclusive, so that it has its threads from the start and shares none. */
#include "pools/plugin.h"

#include <glib.h>

/* It takes one pointer for a task. */
struct box {
    void (*task)(void *);
    void *arg;
};

static void run_box(void *data, void *unused)
{
    (void)unused;
    struct box box = *(struct box *)data;
    g_slice_free(struct box, data);
    box.task(box.arg);
}

void *poolbench_create(int workers)
{
    /* Or a freed pool's threads would wait to serve the next, whose creation would look free. */
    g_thread_pool_set_max_unused_threads(0);
    g_autoptr(GError) error = NULL;
    GThreadPool *pool = g_thread_pool_new(run_box, NULL, workers, TRUE, &error);
    if (error && pool)
        g_thread_pool_free(pool, TRUE, TRUE);
    return error ? NULL : pool;
}

int poolbench_execute(void *handle, void (*task)(void *), void *arg)
{
    struct box *box = g_slice_new(struct box);
    *box = (struct box){task, arg};
    /* A failure only means that no thread was added; the task is queued all the same. */
    g_thread_pool_push(handle, box, NULL);
    return 0;
}

void poolbench_destroy(void *handle)
{
    g_thread_pool_free(handle, FALSE, TRUE);
}

const struct poolbench_description *poolbench_describe(int version)
{
    (void)version;
    static char library[64];
    g_snprintf(library, sizeof library, "GLib %u.%u.%u", glib_major_version, glib_minor_version,
               glib_micro_version);
    static const struct poolbench_description description = {
        .version = POOLBENCH_PLUGIN_VERSION,
        .summary = "GLib's GThreadPool, exclusive",
        .library = library,
    };
    return &description;
}
