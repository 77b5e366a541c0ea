#include "harness/run/progress.h"

#include "workloads/runtime/timing.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
/* Drawing wakes the terminal, which would then compete with the next trial. */
#define BAR_INTERVAL_NS 250e6
#define LINE_INTERVAL_NS 5e9

enum { BAR_WIDTH = 20 };

char *progress_clock_text(double ns)
{
    long seconds = lround(ceil(ns / 1e9));
    if (seconds < 60)
        return g_strdup_printf("%ld s", seconds);
    if (seconds < 3600)
        return g_strdup_printf("%ld min %02ld s", seconds / 60, seconds % 60);
    return g_strdup_printf("%ld h %02ld min", seconds / 3600, seconds / 60 % 60);
}

void progress_begin(struct progress *progress, double total_ns)
{
    *progress = (struct progress){
        .on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
        .start = timing_now(),
        .total_ns = total_ns,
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

static void draw_bar(double fraction, const char *status, const char *name)
{
    g_autofree char *filled = g_strnfill((gsize)(fraction * BAR_WIDTH), '#');
    g_autofree char *line = g_strdup_printf("[%-*s] %s  %s", BAR_WIDTH, filled, status, name);
    draw_line(line);
}

static bool take_turn(struct progress *progress, int64_t now)
{
    double interval_ns = progress->on_terminal ? BAR_INTERVAL_NS : LINE_INTERVAL_NS;
    if (progress->last_shown && (double)(now - progress->last_shown) < interval_ns)
        return false;
    progress->last_shown = now;
    return true;
}

void progress_show_open_ended(struct progress *progress, const char *stage)
{
    int64_t now = timing_now();
    if (!take_turn(progress, now))
        return;
    g_autofree char *spent = progress_clock_text((double)(now - progress->start));
    g_autofree char *line = g_strdup_printf("%s so far  %s", spent, stage);
    if (progress->on_terminal)
        draw_line(line);
    else
        fprintf(stderr, "%s\n", line);
}

void progress_show(struct progress *progress, const char *stage, const char *name)
{
    int64_t now = timing_now();
    if (!take_turn(progress, now))
        return;

    /* The estimates are corrected by the pace so far; the extra second steadies the start. */
    double pace = ((double)(now - progress->start) + 1e9) / (progress->done_ns + 1e9);
    double fraction = fmin(progress->done_ns / progress->total_ns, 1);
    double left_ns = progress->total_ns * (1 - fraction) * pace;
    if (progress->deadline) {
        left_ns = fmax((double)(progress->deadline - now), 1);
        fraction = 1 - left_ns / fmax((double)(progress->deadline - progress->start), left_ns);
    }
    g_autofree char *left = progress_clock_text(left_ns);
    g_autofree char *status = g_strdup_printf("%3.0f%%  %s%s left  %s", fraction * 100,
                                              progress->deadline ? "at most " : "", left, stage);
    if (progress->on_terminal)
        draw_bar(fraction, status, name);
    else
        fprintf(stderr, "%s\n", status);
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
