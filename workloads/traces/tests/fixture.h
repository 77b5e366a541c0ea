/* Reads a trace from text, by way of a temporary file. */
#ifndef WORKLOADS_TRACES_TESTS_FIXTURE_H
#define WORKLOADS_TRACES_TESTS_FIXTURE_H

#include "workloads/traces/trace_file.h"

#include <string.h>
#include <unistd.h>

/* The file is padded with zero bytes to file_size, if that is more than size. */
static inline TraceFile *read_bytes(const char *bytes, size_t size, off_t file_size, GError **error)
{
    g_autofree char *path = NULL;
    int file = g_file_open_tmp("trace-XXXXXX.csv", &path, NULL);
    g_assert_cmpint(write(file, bytes, size), ==, (ssize_t)size);
    g_assert_cmpint(ftruncate(file, MAX(file_size, (off_t)size)), ==, 0);
    close(file);
    TraceFile *trace = trace_file_read(&(struct trace_source){.path = path}, error);
    unlink(path);
    return trace;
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
