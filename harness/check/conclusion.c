#include "harness/check/conclusion.h"

#include "harness/check/stacks.h"
#include "harness/process/child.h"
#include "results/base/json_fields.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_TEXT_BYTES = 256 };

/* Guards the next three. The thread that concludes never releases it. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static const char *current_stage;
static char symptom[MAX_TEXT_BYTES];
static char remark[MAX_TEXT_BYTES];

void conclusion_set_stage(const char *stage)
{
    pthread_mutex_lock(&mutex);
    current_stage = stage;
    pthread_mutex_unlock(&mutex);
}

G_GNUC_PRINTF(2, 0) static void set_text(char *text, const char *format, va_list arguments)
{
    pthread_mutex_lock(&mutex);
    g_vsnprintf(text, MAX_TEXT_BYTES, format, arguments);
    pthread_mutex_unlock(&mutex);
}

void conclusion_set_symptom(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_text(symptom, format, arguments);
    va_end(arguments);
}

void conclusion_clear_symptom(void)
{
    conclusion_set_symptom("%s", "");
}

void conclusion_remark(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_text(remark, format, arguments);
    va_end(arguments);
}

void conclusion_pass(int64_t count)
{
    pthread_mutex_lock(&mutex);
    json_object *reply = json_object_new_object();
    field_put_count(reply, "count", count);
    if (*remark)
        field_put_text(reply, "remark", remark);
    /* Not exit: a plug-in's destructors could hang, with no watchdog left. */
    _exit(child_reply(reply));
}

G_NORETURN static void abandon(json_object *reply)
{
    /* Not _exit, where ThreadSanitizer would object to the threads that were never joined. */
    syscall(SYS_exit_group, child_reply(reply));
    abort();
}

void conclusion_skip(const char *reason)
{
    pthread_mutex_lock(&mutex);
    abandon(child_failure(CONCLUSION_SKIPPED, "%s", reason));
}

/* With the mutex held. */
static json_object *failure_at_stage(const char *status, const char *seen)
{
    return current_stage ? child_failure(status, "%s, %s", current_stage, seen)
                         : child_failure(status, "%s", seen);
}

void conclusion_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *seen = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&mutex);
    abandon(failure_at_stage("wrong", seen));
}

void conclusion_stall(const char *fallback_symptom, const char *evidence)
{
    pthread_mutex_lock(&mutex);
    json_object *reply = failure_at_stage(
        "hang", g_strconcat(*symptom ? symptom : fallback_symptom, "; ", evidence, NULL));
    const char *stacks = stacks_of_this_process();
    if (stacks)
        field_put_text(reply, "stacks", g_strndup(stacks, 1 << 16));
    abandon(reply);
}
