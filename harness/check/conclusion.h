/* What the process that probes one property tells its parent. Any thread may call these, and the
 * first to conclude ends the process, since a faulty pool cannot be trusted to wind down.
 *
 * Unless it failed or was skipped, the body of the reply is a struct conclusion; after a stall, it
 * may be the stacks of the threads. */
#ifndef HARNESS_CHECK_CONCLUSION_H
#define HARNESS_CHECK_CONCLUSION_H

#include <glib.h>
#include <stdint.h>

enum { CONCLUSION_TEXT_BYTES = 256 };

struct conclusion {
    int64_t count;
    char remark[CONCLUSION_TEXT_BYTES];
};

/* Words to put before any failure from now on, such as "after idleness". They are not copied. */
void conclusion_set_stage(const char *stage);
/* What a stall would mean, until conclusion_clear_symptom. */
void conclusion_set_symptom(const char *format, ...) G_GNUC_PRINTF(1, 2);
void conclusion_clear_symptom(void);
/* Something to say even if the property holds. */
void conclusion_remark(const char *format, ...) G_GNUC_PRINTF(1, 2);

G_NORETURN void conclusion_pass(int64_t count);
G_NORETURN void conclusion_skip(const char *reason);
G_NORETURN void conclusion_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Fails with the symptom that is set, or else with the fallback. */
G_NORETURN void conclusion_stall(const char *fallback_symptom, const char *evidence);

#endif
