/* Shows progress on standard error. A terminal gets one line that is redrawn, and anything else
 * gets plain lines. */
#ifndef HARNESS_RUN_PROGRESS_H
#define HARNESS_RUN_PROGRESS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct progress {
    bool on_terminal;
    int64_t start;
    int64_t last_shown;
    /* The time at which the budget will end the run, or 0 if there is no firm end. Without one, the
     * time left is not shown, because any case may turn out to need long trials. */
    int64_t deadline;
};

void progress_begin(struct progress *progress);
/* Call this before each trial. `stage` is text such as "round 3 of 15". */
void progress_show(struct progress *progress, const char *stage, const char *name);
/* Prints a message that the progress line will not overwrite. */
void progress_say(const struct progress *progress, const char *format, ...) G_GNUC_PRINTF(2, 3);
void progress_end(const struct progress *progress);

/* Formats a duration like "12 s", "3 min 20 s" or "1 h 05 min". Free the result with g_free. */
char *progress_clock_text(double ns);

#endif
