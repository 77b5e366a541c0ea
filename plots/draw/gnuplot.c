#include "plots/draw/gnuplot.h"

#include "plots/draw/canvas.h"
#include "results/base/error.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

const char *const image_formats[] = {"svg", "png", "pdf", NULL};

/* The scale factors give text, lines and markers the same size in every format. A PNG has several
 * pixels for each pixel of the canvas, to stay sharp in print. */
static void put_terminal(GString *script, const struct canvas *canvas, enum image_format format)
{
    const struct paper *paper = canvas->paper;
    int zoom = paper->png_zoom;
    double shrink = 100 / paper->pixels_per_inch;
    const double markers[] = {[IMAGE_SVG] = 0.9, [IMAGE_PNG] = 1.5 * zoom, [IMAGE_PDF] = shrink};
    g_string_append_printf(script, "marker = %.3f\ntic_rise = %g\n",
                           markers[format] * paper->marker, format == IMAGE_SVG ? 0.5 : 0.3);
    if (format == IMAGE_SVG)
        g_string_append_printf(script, "set terminal svg size %d,%d", paper->width, canvas->y);
    else if (format == IMAGE_PNG)
        g_string_append_printf(
            script, "set terminal pngcairo size %d,%d fontscale %g linewidth %d dashlength %d",
            zoom * paper->width, zoom * canvas->y, 0.75 * zoom, zoom, zoom);
    else
        g_string_append_printf(script,
                               "set terminal pdfcairo size %gin,%gin fontscale %.4f linewidth %.3f",
                               paper->width / paper->pixels_per_inch,
                               canvas->y / paper->pixels_per_inch, 0.54 * shrink, 1.44 * shrink);
    g_string_append_printf(script, " noenhanced font \"sans-serif,%d\" background \"#ffffff\"\n",
                           FONT_BODY.size);
}

/* If `to_file` is false, the script writes the image to standard output. */
static char *write_script(const struct chart *chart, enum image_format format, bool to_file)
{
    /* Lay the chart out first, because the terminal command needs its height. */
    struct canvas canvas = canvas_draw(chart);
    GString *script = g_string_new(NULL);
    g_string_printf(script,
                    "# Written by poolbench. Redraw with: gnuplot %s.gp\nset encoding utf8\n",
                    chart->name);
    put_terminal(script, &canvas, format);
    if (to_file)
        g_string_append_printf(script, "set output \"%s.%s\"\n", chart->name,
                               image_formats[format]);
    g_string_append_printf(script,
                           "X(pixels) = pixels / %d.0\n"
                           "Y(pixels) = 1 - pixels / %d.0\n"
                           "unset key\n"
                           "set border 3 lc rgb \"#555555\"\n"
                           "%s\n# Titles, marks, the legend and notes.\n%s\nset multiplot\n%s"
                           "unset multiplot\nunset output\n",
                           canvas.paper->width, canvas.y, canvas.data->str,
                           canvas.surroundings->str, canvas.panels->str);
    canvas_clear(&canvas);
    return g_string_free(script, FALSE);
}

char *gnuplot_script(const struct chart *chart, enum image_format format)
{
    return write_script(chart, format, true);
}

bool gnuplot_is_installed(void)
{
    g_autofree char *program = g_find_program_in_path("gnuplot");
    return program != NULL;
}

/* Reads the descriptor to its end, and closes it. */
static GBytes *read_all(int fd)
{
    g_autoptr(GIOChannel) channel = g_io_channel_unix_new(fd);
    g_io_channel_set_close_on_unref(channel, true);
    g_io_channel_set_encoding(channel, NULL, NULL);
    char *bytes = NULL;
    gsize size = 0;
    g_io_channel_read_to_end(channel, &bytes, &size, NULL);
    return g_bytes_new_take(bytes, size);
}

/* Runs gnuplot on the script and returns the image. GSubprocess is not used, because
 * ThreadSanitizer cannot follow its helper thread. */
static GBytes *run(char *script, GError **error)
{
    /* -d keeps the user's ~/.gnuplot from changing the figure. */
    char *argv[] = {"gnuplot", "-d", script, NULL};
    /* gnuplot's stderr goes to a file, because a second pipe could fill while we read the first. */
    int complaint_fd = memfd_create("gnuplot", MFD_CLOEXEC), image_fd = -1, status = -1;
    GPid pid;
    /* If SIGCHLD was inherited as ignored, waitpid would lose the exit status. */
    signal(SIGCHLD, SIG_DFL);
    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, (const char *const *)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
        NULL, NULL, -1, -1, complaint_fd, NULL, NULL, 0, &pid, NULL, &image_fd, NULL, error);
    g_autoptr(GBytes) image = started ? read_all(image_fd) : NULL;
    if (started)
        waitpid(pid, &status, 0);
    lseek(complaint_fd, 0, SEEK_SET);
    g_autoptr(GBytes) complaint = read_all(complaint_fd);
    if (!started)
        return NULL;
    if (status == 0 && g_bytes_get_size(image) > 0)
        return g_steal_pointer(&image);
    g_autofree char *words =
        g_strndup(g_bytes_get_data(complaint, NULL), g_bytes_get_size(complaint));
    g_set_error(error, INPUT_ERROR, 0, "%s",
                words && *words ? g_strstrip(words) : "it gave no reason");
    return NULL;
}

GBytes *gnuplot_draw(const struct chart *chart, enum image_format format, GError **error)
{
    g_autofree char *script = write_script(chart, format, false);
    g_autofree char *path = NULL;
    GBytes *image = NULL;
    int file = g_file_open_tmp("poolbench-XXXXXX.gp", &path, error);
    if (file >= 0) {
        g_close(file, NULL);
        if (g_file_set_contents_full(path, script, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
            image = run(path, error);
        g_unlink(path);
    }
    if (!image)
        g_prefix_error(error, "gnuplot could not draw %s: ", chart->name);
    return image;
}
