#include "harness/catalog/snapshot.h"

#include "results/base/error.h"
#include "results/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <gio/gio.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define FOLDER_PREFIX "poolbench-snapshot-"

enum { FILE_LIMIT_MB = 2048 };

static char *folder;
/* Maps each original file's resolved path to the checksum of its copy. */
static GHashTable *checksums;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static bool changed_before(const struct stat *a, const struct stat *b)
{
    return a->st_ctim.tv_sec != b->st_ctim.tv_sec ? a->st_ctim.tv_sec < b->st_ctim.tv_sec
                                                  : a->st_ctim.tv_nsec < b->st_ctim.tv_nsec;
}

/* A file that a plug-in creates beside itself while it loads lands in the snapshot. Move such a
 * file to its real place, unless the file there is newer. */
static int rescue_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)kind, (void)place;
    const char *real = path + strlen(folder);
    if (!S_ISREG(status->st_mode) || g_hash_table_contains(checksums, real))
        return 0;
    struct stat existing;
    if (lstat(real, &existing) == 0 && !changed_before(&existing, status))
        return 0;
    g_autofree char *parent = g_path_get_dirname(real);
    g_mkdir_with_parents(parent, 0777);
    g_autoptr(GFile) from = g_vfs_get_file_for_path(g_vfs_get_local(), path);
    g_autoptr(GFile) to = g_vfs_get_file_for_path(g_vfs_get_local(), real);
    g_file_move(from, to, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, NULL);
    return 0;
}

static void remove_folder(void)
{
    nftw(folder, rescue_entry, 16, FTW_PHYS);
    remove_tree(folder);
}

/* Removes the snapshots of processes that were killed. A live process locks its folder before
 * filling it, so a folder that is filled but not locked is abandoned. */
static void remove_abandoned(const char *parent)
{
    g_autoptr(GDir) entries = g_dir_open(parent, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (!g_pattern_match_simple(FOLDER_PREFIX "??????", name))
            continue;
        g_autofree char *path = g_build_filename(parent, name, NULL);
        g_autofree char *filled = g_build_filename(path, "proc", NULL);
        int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        if (fd < 0)
            continue;
        struct stat status;
        if (fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
            g_file_test(filled, G_FILE_TEST_IS_SYMLINK) && flock(fd, LOCK_EX | LOCK_NB) == 0)
            remove_tree(path);
        close(fd);
    }
}

/* Fills the snapshot's mirror of the folder `real` with a link to each of its entries. */
static void link_entries(const char *real)
{
    g_autoptr(GDir) entries = g_dir_open(real, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *target = g_build_filename(real, name, NULL);
        g_autofree char *link = g_build_filename(folder, target, NULL);
        if (symlink(target, link) != 0)
            return; /* The disk is full. The copy that follows will report that. */
    }
}

static bool make_folder(GError **error)
{
    /* Hardened machines mount /tmp as noexec, so there are fallbacks. */
    const char *const parents[] = {g_get_tmp_dir(), "/var/tmp", g_get_home_dir()};
    for (size_t i = 0; i < G_N_ELEMENTS(parents); i++) {
        g_autofree char *parent = g_canonicalize_filename(parents[i], NULL);
        g_autofree char *path = g_build_filename(parent, FOLDER_PREFIX "XXXXXX", NULL);
        struct statvfs disk;
        if (statvfs(parent, &disk) != 0 || disk.f_flag & ST_NOEXEC || !g_mkdtemp(path))
            continue;
        folder = g_steal_pointer(&path);
        atexit(remove_folder);
        /* The lock is held until the process exits. */
        int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (lock >= 0)
            flock(lock, LOCK_EX);
        remove_abandoned(parent);
        link_entries("/");
        return true;
    }
    return input_error(error, "there is nowhere to keep a copy of it; set TMPDIR to a folder that "
                              "you can write to and run programs from");
}

/* Turns each folder on the resolved `path` from a symbolic link into a real folder inside the
 * snapshot. Otherwise, writing the copy could follow a link and overwrite the original. */
static bool make_real_folders(const char *path)
{
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *real = g_strndup(path, slash - path);
        g_autofree char *own = g_build_filename(folder, real, NULL);
        struct stat status;
        if (lstat(own, &status) == 0 && S_ISDIR(status.st_mode))
            continue;
        unlink(own);
        if (mkdir(own, 0700) != 0)
            return false;
        link_entries(real);
    }
    return true;
}

/* Resolves links in the folder part of the path only, as the dynamic loader does for $ORIGIN. */
static char *resolve_folder(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real = realpath(parent, NULL);
    return g_build_filename(real ? real : parent, name, NULL);
}

/* Mirrors each folder of `path`, so that following the path never leaves the snapshot, even through
 * ".." or a symbolic link. */
static bool mirror_folders(const char *path)
{
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *step = g_strndup(path, slash - path);
        g_autofree char *real = realpath(step, NULL);
        g_autofree char *inside = real ? g_build_filename(real, ".", NULL) : NULL;
        if (!real || !make_real_folders(inside))
            return false;
        if (!g_file_test(step, G_FILE_TEST_IS_SYMLINK))
            continue;
        g_autofree char *place = resolve_folder(step);
        g_autofree char *link = g_build_filename(folder, place, NULL);
        g_autofree char *target = g_build_filename(folder, real, NULL);
        unlink(link);
        if (symlink(target, link) != 0)
            return false;
    }
    return true;
}

static GBytes *read_file(const char *path, GError **error)
{
    struct stat status;
    char *bytes;
    size_t size;
    if (stat(path, &status) != 0)
        g_set_error(error, INPUT_ERROR, 0, "%s: %s; check the path", path, g_strerror(errno));
    else if (!S_ISREG(status.st_mode) || status.st_size >> 20 >= FILE_LIMIT_MB)
        g_set_error(error, INPUT_ERROR, 0, "%s is not a file of under %d MB; check the path", path,
                    FILE_LIMIT_MB);
    else if (g_file_get_contents(path, &bytes, &size, error))
        return g_bytes_new_take(bytes, size);
    return NULL;
}

static bool write_copy(const char *real, GBytes *bytes)
{
    g_autofree char *copy = g_build_filename(folder, real, NULL);
    /* List the file before writing it, so that rescue_entry never mistakes a partial copy for a
     * file that the plug-in created. */
    g_hash_table_insert(checksums, g_strdup(real), NULL);
    if ((unlink(copy) != 0 && errno != ENOENT) ||
        !g_file_set_contents_full(copy, g_bytes_get_data(bytes, NULL),
                                  (gssize)g_bytes_get_size(bytes), G_FILE_SET_CONTENTS_NONE, 0500,
                                  NULL))
        return false;
    g_hash_table_insert(checksums, g_strdup(real),
                        g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes));
    return true;
}

char *snapshot_add(const char *path, GError **error)
{
    if (!checksums)
        checksums = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *real = resolve_folder(path);
    bool copied = g_hash_table_lookup(checksums, real);
    g_autoptr(GBytes) bytes = copied ? NULL : read_file(real, error);
    if (!copied && (!bytes || (!folder && !make_folder(error))))
        return NULL;
    if (mirror_folders(path) && (copied || write_copy(real, bytes)))
        return g_strdup(g_hash_table_lookup(checksums, real));
    g_set_error(error, INPUT_ERROR, 0, "cannot copy %s to %s: %s; make room there, or set TMPDIR",
                real, folder, g_strerror(errno));
    return NULL;
}

bool snapshot_add_library(const char *path, GString *builds, GError **error)
{
    g_autofree char *checksum = snapshot_add(path, error);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *shown = text_for_terminal(name);
    if (checksum)
        g_string_append_printf(builds, "%s%s %.12s", builds->len ? "; " : "", shown, checksum);
    return checksum;
}

const char *snapshot_folder(void)
{
    return folder;
}
