/* Progress on standard error: a bar on a terminal, plain lines elsewhere. */
#ifndef HARNESS_RUN_PROGRESS_H
#define HARNESS_RUN_PROGRESS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct progress {
    bool on_terminal;
    int64_t start;
    int64_t last_shown;
    double done_ns; /* The estimates of the finished trials. */
    double total_ns;
    int64_t deadline; /* If not 0, the run may go on until then, whatever the estimates say. */
};

void progress_begin(struct progress *progress, double total_ns);
/* Before a trial. `stage` is such as "round 3 of 15". */
void progress_show(struct progress *progress, const char *stage, const char *name);
/* The same where nothing says how many trials are to come. */
void progress_show_open_ended(struct progress *progress, const char *stage);
/* A line that stays on the screen. */
void progress_say(const struct progress *progress, const char *format, ...) G_GNUC_PRINTF(2, 3);
void progress_end(const struct progress *progress);

/* "12 s", "3 min 20 s", "1 h 05 min". Free it with g_free. */
char *progress_clock_text(double ns);

#endif
