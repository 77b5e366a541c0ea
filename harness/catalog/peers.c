#include "harness/catalog/peers.h"

#include <glib.h>

const struct peer peers[] = {
    {"tbb", "tbb.so", "libtbb-dev", "oneTBB's task arena", NULL},
    {"glib", "glib.so", "libglib2.0-dev", "GLib's GThreadPool", NULL},
    {"libuv", "libuv.so", "libuv1-dev", "libuv's work queue", NULL},
    {"asio", "asio.so", "libasio-dev", "Asio's thread_pool", NULL},
    {"jvm-tpe", "jvm-tpe.so", "default-jdk-headless", "The JDK's ThreadPoolExecutor", "jvm.jar"},
    {"jvm-forkjoin", "jvm-forkjoin.so", "default-jdk-headless", "The JDK's ForkJoinPool",
     "jvm.jar"},
    {0},
};

char *peers_locate(const char *file)
{
    static const char *const folders[] = {"peers", INSTALLED_PEERS};
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *home = g_path_get_dirname(program ? program : ".");
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_build_filename(home, folders[i], file, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}
