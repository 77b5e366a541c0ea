#include "results/model/status.h"

static const char *const names[] = {
    [STATUS_OK] = "ok",           [STATUS_UNSUPPORTED] = "unsupported",
    [STATUS_HANG] = "hang",       [STATUS_CRASH] = "crash",
    [STATUS_WRONG] = "wrong",     [STATUS_TASK] = "task",
    [STATUS_LIMIT] = "limit",     [STATUS_ERROR] = "error",
    [STATUS_SKIPPED] = "skipped", [STATUS_NO_TIMING] = "no timing",
};

const char *status_name(enum trial_status status)
{
    return names[status];
}

enum trial_status status_named(const char *name)
{
    for (size_t i = STATUS_OK + 1; i < G_N_ELEMENTS(names); i++)
        if (g_strcmp0(name, names[i]) == 0)
            return (enum trial_status)i;
    return STATUS_ERROR;
}

bool status_is_fault(enum trial_status status)
{
    return status != STATUS_OK && status != STATUS_UNSUPPORTED && status != STATUS_SKIPPED &&
           status != STATUS_NO_TIMING;
}

bool failure_set(struct failure *failure, enum trial_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(failure->reason);
    *failure = (struct failure){status, reason, false};
    return false;
}

void failure_clear(struct failure *failure)
{
    g_free(failure->reason);
    *failure = (struct failure){0};
}
