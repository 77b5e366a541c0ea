#include "harness/catalog/library.h"

#include "harness/catalog/snapshot.h"
#include "results/base/error.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A report holds the `own` and `outside` lists of struct library, and then the details. Paths need
 * not be UTF-8, so they are sent as bytes. */
#define REPORT_FORMAT "(^aay^aay@*)"

/* Returns a digest that changes whenever a library outside the snapshot changes. */
static char *take_stamp(const struct library_copy *copy)
{
    g_auto(GStrv) paths = g_strsplit(copy->outside_libraries, "\n", -1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (char **path = paths; *path; path++) {
        struct stat file = {0};
        stat(*path, &file);
        g_string_append_printf(text, "%jd %jd.%ld\n", (intmax_t)file.st_size,
                               (intmax_t)file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

static void stamp_copy(struct library_copy *copy, GStrv outside)
{
    g_autofree char *lines = g_strjoinv("\n", outside);
    g_strlcpy(copy->outside_libraries, lines, sizeof copy->outside_libraries);
    g_autofree char *stamp = take_stamp(copy);
    g_strlcpy(copy->stamp, stamp, sizeof copy->stamp);
}

char *library_locate(const char *name)
{
    g_autofree char *here = g_get_current_dir();
    return g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(here, name, NULL);
}

char *library_snapshot(const char *path, struct library_copy *copy, GError **error)
{
    char *checksum = snapshot_add(path, error);
    if (checksum)
        g_strlcpy(copy->snapshot, snapshot_folder(), sizeof copy->snapshot);
    return checksum;
}

GVariant *library_describe(const struct child_call *call, const char *details_type,
                           struct library_copy *copy, GString *builds, struct failure *failure)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) body = child_run(call, failure, &cause);
    if (!body)
        failure_set(failure, STATUS_CRASH, "%s", cause ? cause->message : "interrupted");
    if (failure->status)
        return NULL;

    g_autofree char *type = g_strdup_printf("(aayaay%s)", details_type);
    g_autoptr(GVariant) report =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), body, false));
    g_auto(GStrv) own = NULL;
    g_auto(GStrv) outside = NULL;
    g_autoptr(GVariant) details = NULL;
    g_variant_get(report, REPORT_FORMAT, &own, &outside, &details);
    stamp_copy(copy, outside);
    for (char **path = own; builds && *path; path++) {
        if (!snapshot_add_library(*path, builds, &cause)) {
            failure_set(failure, STATUS_CRASH, "%s", cause->message);
            return NULL;
        }
    }
    return g_steal_pointer(&details);
}

static void list_libraries(struct library *library, const char *root)
{
    g_autoptr(GStrvBuilder) own = g_strv_builder_new();
    g_autoptr(GStrvBuilder) outside = g_strv_builder_new();
    struct link_map *map = NULL;
    dlinfo(library->handle, RTLD_DI_LINKMAP, &map);
    while (map && (map = map->l_next)) {
        bool inside = g_str_has_prefix(map->l_name, root) && map->l_name[strlen(root)] == '/';
        g_autofree char *path = inside ? g_strdup(map->l_name + strlen(root))
                                       : g_canonicalize_filename(map->l_name, NULL);
        if (inside || !g_regex_match_simple("^(/usr)?/lib(32|64)?/", path, G_REGEX_RAW, 0))
            g_strv_builder_add(own, path);
        if (!inside)
            g_strv_builder_add(outside, path);
    }
    library->own = g_strv_builder_end(own);
    library->outside = g_strv_builder_end(outside);
}

bool library_open(struct library *library, const char *path, const struct library_copy *copy,
                  GError **error)
{
    /* Check the libraries that the parent listed. This process could not list them all itself: a
     * library that a plug-in has already loaded would not appear as one of the task's. */
    g_autofree char *stamp = take_stamp(copy);
    if (*copy->stamp && strcmp(stamp, copy->stamp) != 0)
        return input_error(
            error,
            "a shared library that %s needs has changed since poolbench started; run "
            "again, or link it with -rpath '$ORIGIN' so that a copy of it is kept",
            path);
    library->root = open(copy->snapshot, O_PATH | O_CLOEXEC);
    if (library->root < 0)
        return input_error(error, "its copy in %s is lost: %s; run again", copy->snapshot,
                           g_strerror(errno));
    /* Put the pid in the path, not /proc/self. A debugger, or a process that the library starts,
     * would resolve /proc/self to itself. */
    g_autofree char *pid = g_file_read_link("/proc/self", NULL);
    g_autofree char *prefix = g_strdup_printf("/proc/%s/fd/%d", pid, library->root);
    g_autofree char *file = g_strconcat(prefix, path, NULL);
    /* Bind every symbol now, or the first tasks would pay for lazy binding. */
    library->handle = dlopen(file, RTLD_NOW | RTLD_LOCAL);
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

GBytes *library_report(const struct library *library, GVariant *details)
{
    g_autoptr(GVariant) report =
        g_variant_ref_sink(g_variant_new(REPORT_FORMAT, library->own, library->outside, details));
    return g_variant_get_data_as_bytes(report);
}
