#include "harness/run/progress.h"

#include "workloads/runtime/timing.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
/* Redraw no more often than this. Drawing wakes the terminal, which would then compete with the
 * next trial. */
#define REDRAW_INTERVAL_NS 250e6
/* When standard error is not a terminal, progress lines are at least this far apart. The gap grows
 * with the run, so that the lines do not bury the results. */
#define LINE_INTERVAL_NS 20e9

char *progress_clock_text(double ns)
{
    long seconds = lround(ceil(ns / 1e9));
    if (seconds < 60)
        return g_strdup_printf("%ld s", seconds);
    if (seconds < 3600)
        return g_strdup_printf("%ld min %02ld s", seconds / 60, seconds % 60);
    return g_strdup_printf("%ld h %02ld min", seconds / 3600, seconds / 60 % 60);
}

void progress_begin(struct progress *progress)
{
    *progress = (struct progress){
        .on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
        .start = timing_now(),
    };
}

static void draw_line(const char *line)
{
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    long columns = (window.ws_col ? window.ws_col : 80) - 1;
    g_autofree char *fitted = g_utf8_substring(line, 0, MIN(columns, g_utf8_strlen(line, -1)));
    fprintf(stderr, ERASE_LINE "%s", fitted);
}

void progress_show(struct progress *progress, const char *stage, const char *name)
{
    int64_t now = timing_now();
    double interval_ns = progress->on_terminal
                             ? REDRAW_INTERVAL_NS
                             : fmax(LINE_INTERVAL_NS, (double)(now - progress->start) / 4);
    if (progress->last_shown && (double)(now - progress->last_shown) < interval_ns)
        return;
    progress->last_shown = now;
    g_autofree char *spent = progress_clock_text((double)(now - progress->start));
    g_autofree char *left = progress_clock_text((double)(progress->deadline - now));
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s so far", spent);
    if (progress->deadline > now)
        g_string_append_printf(line, ", at most %s left", left);
    g_string_append_printf(line, "  %s", stage);
    if (progress->on_terminal) {
        g_string_append_printf(line, "  %s", name);
        draw_line(line->str);
    } else {
        fprintf(stderr, "%s\n", line->str);
    }
}

void progress_say(const struct progress *progress, const char *format, ...)
{
    progress_end(progress);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

void progress_end(const struct progress *progress)
{
    if (progress->on_terminal)
        fputs(ERASE_LINE, stderr);
}
