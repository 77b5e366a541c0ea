#include "workloads/traces/recording.h"

#include "results/base/error.h"
#include "results/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* Above the descriptors that a child process is given in place of its parent's. */
enum { LOWEST_FD = 10 };

static size_t size_of(const struct recording *recording)
{
    return (size_t)recording->count * sizeof(struct trace_task);
}

static struct recording summarize(const struct trace_file *trace)
{
    struct recording recording = {.count = (int64_t)trace->count,
                                  .span_ns = (double)trace->tasks[trace->count - 1].arrival_ns};
    for (const struct trace_task *task = trace->tasks; task < trace->tasks + trace->count; task++) {
        double work_ns = (double)task->work_ns, sleep_ns = (double)task->sleep_ns;
        recording.mean_work_ns += work_ns / (double)trace->count;
        recording.mean_sleep_ns += sleep_ns / (double)trace->count;
        recording.longest_ns = fmax(recording.longest_ns, work_ns + sleep_ns);
    }
    g_autofree char *checksum = g_compute_checksum_for_data(
        G_CHECKSUM_SHA256, (const guchar *)trace->tasks, size_of(&recording));
    g_strlcpy(recording.checksum, checksum, sizeof recording.checksum);
    return recording;
}

static bool share(const struct trace_file *trace, struct recording *recording)
{
    FILE *memory = fdopen(memfd_create("trace", MFD_CLOEXEC), "w");
    if (!memory)
        return false;
    bool written = fwrite(trace->tasks, size_of(recording), 1, memory) == 1 && fflush(memory) == 0;
    recording->fd = written ? fcntl(fileno(memory), F_DUPFD, LOWEST_FD) : -1;
    fclose(memory);
    return recording->fd >= 0;
}

bool recording_load(const char *path, struct recording *recording, GError **error)
{
    static GHashTable *by_path; /* Only the planning thread uses it. */
    if (!by_path)
        by_path = g_hash_table_new(g_str_hash, g_str_equal);
    const struct recording *known = g_hash_table_lookup(by_path, path);
    if (known) {
        *recording = *known;
        return true;
    }
    g_autoptr(TraceFile) trace = trace_file_read(path, error);
    if (!trace)
        return false;
    *recording = summarize(trace);
    if (!share(trace, recording))
        return input_error(error,
                           "cannot keep the trace in memory: %s; use a shorter one, or raise the "
                           "limits on memory and files",
                           g_strerror(errno));
    g_autofree char *name = text_for_terminal(path);
    fprintf(stderr, "poolbench: %s: %zu task%s; %s\n", name, trace->count,
            trace->count == 1 ? "" : "s", trace->understood);
    g_hash_table_insert(by_path, g_strdup(path), g_memdup2(recording, sizeof *recording));
    return true;
}

const struct trace_task *recording_map(const struct recording *recording)
{
    void *tasks =
        mmap(NULL, size_of(recording), PROT_READ, MAP_SHARED | MAP_POPULATE, recording->fd, 0);
    return tasks == MAP_FAILED ? NULL : tasks;
}

void recording_unmap(const struct recording *recording, const struct trace_task *tasks)
{
    if (tasks)
        munmap((void *)tasks, size_of(recording));
}
