#include "harness/catalog/peers.h"

#include <glib.h>

const struct peer *peers_find(const char *name)
{
    for (const struct peer *peer = peers; peer->name; peer++)
        if (g_str_equal(peer->name, name))
            return peer;
    return NULL;
}

char *peers_locate(const struct peer *peer)
{
    static const char *const folders[] = {"peers", INSTALLED_PEERS};
    g_autofree char *file = g_strconcat(peer->name, ".so", NULL);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *home = g_path_get_dirname(program ? program : ".");
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_build_filename(home, folders[i], file, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}
