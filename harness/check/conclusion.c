#include "harness/check/conclusion.h"

#include "harness/check/stacks.h"
#include "harness/process/child.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Guards the next three. The thread that concludes never releases it. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static const char *current_stage;
static char symptom[CONCLUSION_TEXT_BYTES];
static char remark[CONCLUSION_TEXT_BYTES];

void conclusion_set_stage(const char *stage)
{
    pthread_mutex_lock(&mutex);
    current_stage = stage;
    pthread_mutex_unlock(&mutex);
}

G_GNUC_PRINTF(2, 0) static void set_text(char *text, const char *format, va_list arguments)
{
    pthread_mutex_lock(&mutex);
    g_vsnprintf(text, CONCLUSION_TEXT_BYTES, format, arguments);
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
    struct conclusion reply = {.count = count};
    g_strlcpy(reply.remark, remark, sizeof reply.remark);
    /* Not exit: a plug-in's destructors could hang, with no watchdog left. */
    _exit(child_reply(NULL, &reply, sizeof reply));
}

G_NORETURN static void abandon(struct failure failure, const char *stacks)
{
    /* Not _exit, where ThreadSanitizer would object to the threads that were never joined. */
    syscall(SYS_exit_group, child_reply(&failure, stacks, stacks ? strnlen(stacks, 1 << 16) : 0));
    abort();
}

void conclusion_skip(const char *reason)
{
    pthread_mutex_lock(&mutex);
    abandon((struct failure){STATUS_UNSUPPORTED, (char *)reason, false}, NULL);
}

/* With the mutex held. */
static struct failure failure_at_stage(enum trial_status status, const char *seen)
{
    return (struct failure){
        status, current_stage ? g_strconcat(current_stage, ", ", seen, NULL) : g_strdup(seen),
        false};
}

void conclusion_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *seen = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&mutex);
    abandon(failure_at_stage(STATUS_WRONG, seen), NULL);
}

void conclusion_stall(const char *fallback_symptom, const char *evidence)
{
    pthread_mutex_lock(&mutex);
    struct failure failure = failure_at_stage(
        STATUS_HANG, g_strconcat(*symptom ? symptom : fallback_symptom, "; ", evidence, NULL));
    abandon(failure, stacks_of_this_process());
}
