#include "results/file/journal.h"

#include "results/base/error.h"
#include "results/file/values.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct journal {
    char *path;
    int fd;
    off_t length;
    bool lacks_newline;
};

const char *const journal_keys[] = {"row", "failure", "explanation", "conditions"};

char *journal_line(enum journal_kind kind, const char *item, json_object *histograms)
{
    g_autofree char *more = histograms ? json_line(histograms) : NULL;
    return g_strconcat("{\"", journal_keys[kind], "\":", item, more ? ",\"histograms\":" : "",
                       more ? more : "", "}", NULL);
}

static bool cannot_write(const char *path, GError **error)
{
    return input_error(error, "cannot write '%s': %s; choose another place with -o", path,
                       g_strerror(errno));
}

static bool check_replaceable(const char *path, bool force, GError **error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT || cannot_write(path, error);
    if (S_ISDIR(status.st_mode))
        return input_error(error, "'%s' is a directory; give -o the name of a file", path);
    /* The final rename would put a plain file in the place of a device or a link. */
    if (!S_ISREG(status.st_mode))
        return input_error(error, "'%s' is a link or a special file; give -o a plain file", path);
    if (!force)
        return input_error(error, "'%s' exists; overwrite it with --force, or give -o another name",
                           path);
    return access(path, W_OK) == 0 || cannot_write(path, error);
}

static bool check_place(const char *path, const char *journal_path, bool force, GError **error)
{
    if (!*path)
        return input_error(error, "the output's name is empty; give -o the name of a file");
    if (g_str_has_suffix(path, RESULT_JOURNAL_SUFFIX))
        return input_error(error, "'%s' would be taken for a journal; give -o another name", path);
    g_autofree char *directory = g_path_get_dirname(path);
    if (access(directory, W_OK | X_OK) != 0)
        return cannot_write(path, error);
    return check_replaceable(path, force, error) && check_replaceable(journal_path, true, error);
}

static bool claim(struct journal *journal, enum journal_mode mode, GError **error)
{
    int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | (mode == JOURNAL_CREATE ? O_EXCL : 0);
    journal->fd = open(journal->path, flags, 0666);
    if (journal->fd < 0 && errno == EEXIST)
        return input_error(error,
                           "'%s' holds a run that is unfinished or still going; finish it with "
                           "--resume, overwrite it with --force, or give -o another name",
                           journal->path);
    if (journal->fd < 0)
        return cannot_write(journal->path, error);
    /* A link count of 0 means that another run removed or replaced the journal between our open and
     * our flock. */
    struct stat status;
    if ((flock(journal->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
        (fstat(journal->fd, &status) == 0 && status.st_nlink == 0))
        return input_error(error, "another run is writing '%s'; wait, or give -o another name",
                           journal->path);
    return mode == JOURNAL_CONTINUE || ftruncate(journal->fd, 0) == 0 ||
           cannot_write(journal->path, error);
}

bool journal_reserve(const char *stem, char **path)
{
    for (int copy = 1;; copy++) {
        *path = copy == 1 ? g_strconcat(stem, ".json", NULL)
                          : g_strdup_printf("%s-%d.json", stem, copy);
        g_autofree char *journal_path = g_strconcat(*path, RESULT_JOURNAL_SUFFIX, NULL);
        int fd = open(journal_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (fd < 0 && errno != EEXIST)
            return false;
        if (fd >= 0) {
            close(fd);
            /* Check for the result file only after creating the journal. A run writes its file
             * before it removes its journal, so we cannot miss both. */
            if (lstat(*path, &(struct stat){0}) != 0)
                return true;
            unlink(journal_path);
        }
        g_free(*path);
    }
}

struct journal *journal_open(const char *path, enum journal_mode mode, GError **error)
{
    struct journal *journal = g_new0(struct journal, 1);
    journal->path = g_strconcat(path, RESULT_JOURNAL_SUFFIX, NULL);
    journal->fd = -1;
    if (check_place(path, journal->path, mode != JOURNAL_CREATE, error) &&
        claim(journal, mode, error))
        return journal;
    journal_close(journal);
    return NULL;
}

void journal_continue_at(struct journal *journal, size_t length)
{
    journal->length = (off_t)length;
    journal->lacks_newline = true;
}

static bool write_at(int fd, const GString *text, off_t offset)
{
    for (size_t done = 0; done < text->len;) {
        ssize_t written = pwrite(fd, text->str + done, text->len - done, offset + (off_t)done);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

bool journal_append(struct journal *journal, const char *line, GError **error)
{
    g_autoptr(GString) text = g_string_new(journal->lacks_newline ? "\n" : "");
    g_string_append_printf(text, "%s\n", line);
    if (journal->length + (off_t)text->len > (off_t)JOURNAL_LIMIT_MB << 20)
        return input_error(error, "'%s' has reached the limit of %d MB; split the run",
                           journal->path, JOURNAL_LIMIT_MB);
    if (lseek(journal->fd, 0, SEEK_END) > journal->length &&
        ftruncate(journal->fd, journal->length) != 0)
        return cannot_write(journal->path, error);
    if (!write_at(journal->fd, text, journal->length))
        return input_error(error, "cannot write '%s': %s", journal->path, g_strerror(errno));
    journal->length += (off_t)text->len;
    journal->lacks_newline = false;
    return true;
}

bool journal_replace(struct journal *journal, const GString *lines, GError **error)
{
    /* A lock belongs to a file, not to its name. So lock the new file before the rename, and close
     * the old file after it. */
    g_autofree char *temporary = g_strconcat(journal->path, ".XXXXXX", NULL);
    int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    if (fd < 0)
        return cannot_write(journal->path, error);
    flock(fd, LOCK_EX);
    if (!write_at(fd, lines, 0) || fsync(fd) != 0 || rename(temporary, journal->path) != 0) {
        g_set_error(error, INPUT_ERROR, 0, "cannot write '%s': %s", journal->path,
                    g_strerror(errno));
        unlink(temporary);
        close(fd);
        return false;
    }
    close(journal->fd);
    *journal = (struct journal){journal->path, fd, (off_t)lines->len, false};
    /* Sync the folder too, or a power cut could undo the rename. */
    g_autofree char *folder_path = g_path_get_dirname(journal->path);
    int folder = open(folder_path, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return true;
}

bool journal_has_room(const struct journal *journal)
{
    return journal->length < (off_t)JOURNAL_PLANNED_MB << 20;
}

void journal_remove(struct journal *journal)
{
    unlink(journal->path);
}

void journal_close(struct journal *journal)
{
    if (journal->fd >= 0)
        close(journal->fd);
    g_free(journal->path);
    g_free(journal);
}
