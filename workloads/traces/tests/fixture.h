/* Reads a trace from text, by way of a temporary file. */
#ifndef WORKLOADS_TRACES_TESTS_FIXTURE_H
#define WORKLOADS_TRACES_TESTS_FIXTURE_H

#include "workloads/traces/trace_file.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* The file is padded with zero bytes to file_size, if that is more than size. */
static inline TraceFile *read_as(struct trace_source source, const char *bytes, size_t size,
                                 off_t file_size, GError **error)
{
    g_autofree char *path = NULL;
    int file = g_file_open_tmp("trace-XXXXXX.csv", &path, NULL);
    g_assert_cmpint(write(file, bytes, size), ==, (ssize_t)size);
    g_assert_cmpint(ftruncate(file, MAX(file_size, (off_t)size)), ==, 0);
    close(file);
    source.path = path;
    TraceFile *trace = trace_file_read(&source, error);
    unlink(path);
    return trace;
}

static inline TraceFile *read_bytes(const char *bytes, size_t size, off_t file_size, GError **error)
{
    return read_as((struct trace_source){0}, bytes, size, file_size, error);
}

static inline void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        g_error("'%s' lacks '%s'", text, part);
}

/* `expected` is "ARRIVAL/WORK/SLEEP ...", in the given unit. */
static inline void assert_tasks(const TraceFile *trace, const char *expected, int64_t unit_ns)
{
    g_autoptr(GString) tasks = g_string_new(NULL);
    for (const struct trace_task *task = trace->tasks; task < trace->tasks + trace->count; task++) {
        g_assert_cmpint(task->arrival_ns % unit_ns + task->sleep_ns % unit_ns, ==, 0);
        g_string_append_printf(tasks, "%s%" PRId64 "/%" PRId64 "/%" PRId64, tasks->len ? " " : "",
                               task->arrival_ns / unit_ns, task->work_ns / unit_ns,
                               task->sleep_ns / unit_ns);
    }
    g_assert_cmpstr(tasks->str, ==, expected);
}

static inline TraceFile *read_good(const char *text)
{
    g_autoptr(GError) error = NULL;
    TraceFile *trace = read_bytes(text, strlen(text), 0, &error);
    if (!trace)
        g_error("%s, in:\n%.2000s", error->message, text);
    return trace;
}

#endif
