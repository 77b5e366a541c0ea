#include "plots/draw/files.h"

#include "results/base/error.h"
#include "results/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIST_NAME ".poolbench-files"

/* The file LIST_NAME has a line for each file that poolbench wrote. The lines are in sha256sum's
 * format: a checksum, two spaces and a name. */
enum { NAME_COLUMN = 66 };

/* Returns an empty table that maps a file's name to its contents (GBytes). The table owns both. */
static GHashTable *files_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

/* Adds the file NAME.EXTENSION to `files`, and takes ownership of `text`. */
static void add_text(GHashTable *files, const char *name, const char *extension, char *text)
{
    g_hash_table_insert(files, g_strconcat(name, ".", extension, NULL),
                        g_bytes_new_take(text, strlen(text)));
}

static char *line_for(const char *name, GBytes *contents)
{
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, contents);
    return g_strconcat(checksum, "  ", name, NULL);
}

/* Returns the checksum line for the file's current contents, or NULL if the file does not exist.
 * Returns "" for a link or any other kind of file that poolbench never writes. */
static char *line_on_disk(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat status;
    if (lstat(path, &status) != 0)
        return NULL;
    g_autoptr(GMappedFile) file =
        S_ISREG(status.st_mode) ? g_mapped_file_new(path, false, NULL) : NULL;
    g_autoptr(GBytes) contents = file ? g_mapped_file_get_bytes(file) : NULL;
    return contents ? line_for(name, contents) : g_strdup("");
}

static bool write_file(const char *folder, const char *name, GBytes *contents, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) cause = NULL;
    /* These files can be made again, so a new one is not synced to disk. */
    GFileSetContentsFlags flags =
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    return g_file_set_contents_full(path, g_bytes_get_data(contents, NULL),
                                    (gssize)g_bytes_get_size(contents), flags, 0666, &cause) ||
           input_error(error, "%s; choose another folder with -o", cause->message);
}

/* Reads the folder's checksum list. Leaves out the files that have been changed or removed since
 * the list was written. */
static GHashTable *read_list(const char *folder)
{
    GHashTable *list = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *path = g_build_filename(folder, LIST_NAME, NULL);
    g_autofree char *text = NULL;
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        if (strlen(*line) <= NAME_COLUMN || strchr(*line, '/'))
            continue;
        g_autofree char *found = line_on_disk(folder, *line + NAME_COLUMN);
        if (g_strcmp0(found, *line) == 0)
            g_hash_table_add(list, g_steal_pointer(&found));
    }
    return list;
}

/* Sorts the keys, so that the same figures always give the same checksum list and error message. */
static GList *sorted_keys(GHashTable *table)
{
    return g_list_sort(g_hash_table_get_keys(table), (GCompareFunc)strcmp);
}

static bool write_list(const char *folder, GHashTable *list, GError **error)
{
    g_autoptr(GList) lines = sorted_keys(list);
    GString *text = g_string_new(NULL);
    for (const GList *line = lines; line; line = line->next)
        g_string_append_printf(text, "%s\n", (const char *)line->data);
    g_autoptr(GBytes) contents = g_string_free_to_bytes(text);
    return write_file(folder, LIST_NAME, contents, error);
}

/* Adds each file's checksum line to `list`. Adds a file's name to `unchanged` if the folder already
 * has the same contents. Unless `force` is set, fails if a file would replace one of the user's. */
static bool list_files(const char *folder, GHashTable *files, bool force, GHashTable *list,
                       GHashTable *unchanged, GError **error)
{
    g_autoptr(GList) names = sorted_keys(files);
    g_autoptr(GString) theirs = g_string_new(NULL);
    for (const GList *item = names; item; item = item->next) {
        char *name = item->data;
        char *line = line_for(name, g_hash_table_lookup(files, name));
        g_autofree char *found = line_on_disk(folder, name);
        if (g_strcmp0(found, line) == 0)
            g_hash_table_add(unchanged, name);
        else if (found && !g_hash_table_contains(list, found))
            g_string_append_printf(theirs, "%s%s", theirs->len ? ", " : "", name);
        g_hash_table_add(list, line);
    }
    return force || theirs->len == 0 ||
           input_error(error,
                       "in '%s', this would replace what poolbench did not write, or what has been "
                       "edited since: %s. Give -o another folder, or overwrite with --force",
                       folder, theirs->str);
}

/* Returns whether to remove a file that poolbench wrote earlier and is not writing now. Only files
 * of the figures in `kinds` are removed. An image in another format is kept while the figure's CSV
 * file is unchanged, because the image still shows the right data. */
static bool is_stale(const char *name, GHashTable *unchanged, const char *const *kinds)
{
    enum { CHART = 1, KIND, EXTENSION };
    g_auto(GStrv) parts = g_regex_split_simple("^((.+?)(?:-\\d+)?)\\.(gp|csv|txt|svg|png|pdf)$",
                                               name, G_REGEX_RAW, 0);
    if (g_strv_length(parts) <= EXTENSION || (kinds && !g_strv_contains(kinds, parts[KIND])))
        return false;
    g_autofree char *csv = g_strconcat(parts[CHART], ".csv", NULL);
    return !g_strv_contains(image_formats, parts[EXTENSION]) ||
           !g_hash_table_contains(unchanged, csv);
}

static bool replace_files(const char *folder, GHashTable *files, bool force,
                          const char *const *kinds, GError **error)
{
    g_autoptr(GHashTable) list = read_list(folder);
    g_autoptr(GHashTable) unchanged = g_hash_table_new(g_str_hash, g_str_equal);
    /* Write the checksum list first, with both the old lines and the new. The list then stays valid
     * even if a full disk stops the writing partway. */
    if (!list_files(folder, files, force, list, unchanged, error) ||
        !write_list(folder, list, error))
        return false;
    g_autoptr(GList) lines = sorted_keys(list);
    for (const GList *line = lines; line; line = line->next) {
        const char *name = (const char *)line->data + NAME_COLUMN;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!g_hash_table_contains(files, name) && is_stale(name, unchanged, kinds) &&
            unlink(path) != 0)
            return input_error(error, "cannot remove '%s', which is out of date: %s", path,
                               g_strerror(errno));
    }
    g_autoptr(GList) names = sorted_keys(files);
    for (const GList *name = names; name; name = name->next)
        if (!g_hash_table_contains(unchanged, name->data) &&
            !write_file(folder, name->data, g_hash_table_lookup(files, name->data), error))
            return false;
    g_autoptr(GHashTable) pruned = read_list(folder);
    return write_list(folder, pruned, error);
}

static bool write_folder(const char *folder, GHashTable *files, bool force,
                         const char *const *kinds, GError **error)
{
    int fd = g_mkdir_with_parents(folder, 0777) == 0 ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return input_error(error, "cannot create the folder '%s': %s; choose another with -o",
                           folder, g_strerror(errno));
    /* The lock guards the checksum list, because plot and report may write to one folder at
     * once. */
    flock(fd, LOCK_EX);
    bool written = replace_files(folder, files, force, kinds, error);
    close(fd);
    return written;
}

static void append_line(void *text, void *caption)
{
    g_autofree char *line = text_for_terminal(text ? text : "");
    if (*line)
        g_string_append_printf(caption, "%s\n", line);
}

/* Returns the texts that a bare chart leaves out of its image, one to a line. */
static char *caption_of(const struct chart *chart)
{
    GString *caption = g_string_new(NULL);
    g_autofree char *explanation = chart_explanation(chart);
    append_line((char *)chart->title, caption);
    append_line(chart->subtitle, caption);
    append_line(chart->finding, caption);
    g_ptr_array_foreach(chart->notes, append_line, caption);
    append_line(explanation, caption);
    append_line(chart->exact, caption);
    g_ptr_array_foreach(chart->sources, append_line, caption);
    return g_string_free(caption, FALSE);
}

bool files_write_charts(const GPtrArray *charts, const char *const *kinds, enum image_format format,
                        const char *folder, bool force, GPtrArray *paths, GError **error)
{
    g_autoptr(GError) undrawn = NULL;
    if (charts->len > 0 && !gnuplot_is_installed())
        g_set_error(&undrawn, INPUT_ERROR, 0,
                    "gnuplot is not installed, so only the scripts and data were written; install "
                    "it (on Debian: apt install gnuplot-nox) and use 'poolbench plot'");
    g_autoptr(GHashTable) files = files_new();
    for (guint i = 0; i < charts->len; i++) {
        const struct chart *chart = chart_at(charts, i);
        GString *csv = g_string_new(NULL);
        chart->form->write_csv(csv, chart);
        add_text(files, chart->name, "csv", g_string_free(csv, false));
        add_text(files, chart->name, "gp", gnuplot_script(chart, format));
        if (chart->bare)
            add_text(files, chart->name, "txt", caption_of(chart));
        GBytes *image = undrawn ? NULL : gnuplot_draw(chart, format, &undrawn);
        char *name = g_strconcat(chart->name, ".", image ? image_formats[format] : "gp", NULL);
        g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
        if (image)
            g_hash_table_insert(files, name, image);
        else
            g_free(name);
    }
    if (!write_folder(folder, files, force, kinds, error)) {
        g_ptr_array_set_size(paths, 0);
        return false;
    }
    return !undrawn || input_error(error, "%s", undrawn->message);
}

bool files_write_page(char *html, const char *folder, bool force, GError **error)
{
    static const char *const no_figures[] = {NULL};
    g_autoptr(GHashTable) files = files_new();
    add_text(files, "index", "html", html);
    return write_folder(folder, files, force, no_figures, error);
}
