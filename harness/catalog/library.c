#include "harness/catalog/library.h"

#include "results/base/error.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void list_libraries(struct library *library, const char *root)
{
    library->own = g_ptr_array_new();
    library->far = g_ptr_array_new();
    struct link_map *map = NULL;
    dlinfo(library->handle, RTLD_DI_LINKMAP, &map);
    while (map && (map = map->l_next)) {
        bool near = g_str_has_prefix(map->l_name, root) && map->l_name[strlen(root)] == '/';
        char *path = near ? g_strdup(map->l_name + strlen(root))
                          : g_canonicalize_filename(map->l_name, NULL);
        if (near || !g_regex_match_simple("^(/usr)?/lib(32|64)?/", path, G_REGEX_RAW, 0))
            g_ptr_array_add(library->own, path);
        if (!near)
            g_ptr_array_add(library->far, path);
    }
}

bool library_open(struct library *library, const char *snapshot, const char *path, GError **error)
{
    library->root = open(snapshot, O_PATH | O_CLOEXEC);
    if (library->root < 0)
        return input_error(error, "its copy in %s is lost: %s; run again", snapshot,
                           g_strerror(errno));
    /* Not "self", which would mean another process to a debugger, or to a helper that it starts. */
    g_autofree char *pid = g_file_read_link("/proc/self", NULL);
    g_autofree char *prefix = g_strdup_printf("/proc/%s/fd/%d", pid, library->root);
    g_autofree char *copy = g_strconcat(prefix, path, NULL);
    /* Every symbol is bound now, or the first tasks would pay for that. */
    library->handle = dlopen(copy, RTLD_NOW | RTLD_LOCAL);
    if (library->handle) {
        list_libraries(library, prefix);
        return true;
    }
    g_autoptr(GString) cause = g_string_new(dlerror());
    g_string_replace(cause, prefix, "", 0);
    return input_error(error, "%s; check the path, and that it was built with -shared -fPIC",
                       cause->str);
}

void library_leave_snapshot(const struct library *library)
{
    int real = open("/", O_PATH | O_CLOEXEC);
    if (real < 0)
        return;
    dup3(real, library->root, O_CLOEXEC);
    close(real);
}

bool library_find(void *handle, const char *name, void *function, GError **error)
{
    void *address = dlsym(handle, name);
    memcpy(function, &address, sizeof address);
    return address || input_error(error,
                                  "it has no symbol %s; define that function, and export it with C "
                                  "linkage (extern \"C\" in C++)",
                                  name);
}

char *library_stamp(char *const *paths, guint count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        struct stat file = {0};
        stat(paths[i], &file);
        g_string_append_printf(text, "%jd %jd.%ld\n", (intmax_t)file.st_size,
                               (intmax_t)file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}
