/* A probe's process uses these functions to report its result to the parent. Any thread may call
 * them. The first thread to pass, skip, fail or stall ends the process, since a faulty pool cannot
 * be trusted to shut down.
 *
 * After a pass, the body of the reply is a struct conclusion. After a stall, the body holds the
 * threads' stacks if gdb is installed. */
#ifndef HARNESS_CHECK_CONCLUSION_H
#define HARNESS_CHECK_CONCLUSION_H

#include <glib.h>
#include <stdint.h>

enum { CONCLUSION_TEXT_BYTES = 256 };

struct conclusion {
    int64_t count; /* The number of tasks, items or pools that the probe tested, or 0. */
    char remark[CONCLUSION_TEXT_BYTES];
};

/* Sets a prefix for later failures, such as "after idleness". The string is not copied. */
void conclusion_set_stage(const char *stage);
/* Sets the message to report if the probe stalls before conclusion_clear_symptom is called. */
void conclusion_set_symptom(const char *format, ...) G_GNUC_PRINTF(1, 2);
void conclusion_clear_symptom(void);
/* Sets a remark that is printed if the property holds. */
void conclusion_remark(const char *format, ...) G_GNUC_PRINTF(1, 2);

G_NORETURN void conclusion_pass(int64_t count);
G_NORETURN void conclusion_skip(const char *reason);
G_NORETURN void conclusion_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Reports a hang. The message is the current symptom, or the fallback if none is set. */
G_NORETURN void conclusion_stall(const char *fallback_symptom, const char *evidence);

#endif
