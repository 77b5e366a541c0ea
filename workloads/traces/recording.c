#include "workloads/traces/recording.h"

#include "results/base/error.h"
#include "results/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* A trial's process replaces the low descriptors, so a memory file's descriptor must be higher. */
enum { LOWEST_FD = 10 };
enum { TASK_BYTES = sizeof(struct trace_task), TASKS_PER_MOVE = 1 << 20 };

static int create_memory_file(void)
{
    int low = memfd_create("trace", MFD_CLOEXEC);
    if (low < 0)
        return -1;
    int fd = fcntl(low, F_DUPFD, LOWEST_FD);
    close(low);
    return fd;
}

static bool write_tasks(int fd, const struct trace_task *tasks, size_t first, size_t end)
{
    size_t size = (end - first) * TASK_BYTES;
    errno = ENOSPC; /* A short write does not set errno. */
    return pwrite(fd, tasks + first, size, (off_t)(first * TASK_BYTES)) == (ssize_t)size;
}

static void close_with_error(int fd, GError **error)
{
    g_set_error(error, INPUT_ERROR, 0,
                "cannot keep the trace in memory: %s; use a shorter one, or raise the limits on "
                "memory and files",
                g_strerror(errno));
    if (fd >= 0)
        close(fd);
}

int recording_share(struct trace_part part, GError **error)
{
    int fd = create_memory_file();
    if (fd >= 0 && write_tasks(fd, part.tasks, 0, part.count))
        return fd;
    close_with_error(fd, error);
    return -1;
}

/* Moves the tasks into a new memory file, and maps the file. It works from the end and shrinks
 * *tasks as it goes, so that the whole trace is never in memory twice. */
static struct recording *move_to_recording(struct trace_task **tasks, size_t count, GError **error)
{
    struct recording recording = {.fd = create_memory_file(), .whole.count = count};
    bool written = recording.fd >= 0;
    for (size_t end = count, first; written && end > 0; end = first) {
        first = end - MIN(end, TASKS_PER_MOVE);
        if ((written = write_tasks(recording.fd, *tasks, first, end)))
            *tasks = g_renew(struct trace_task, *tasks, first);
    }
    if (written && (recording.whole.tasks = recording_map(recording.fd, 0, count)))
        return g_memdup2(&recording, sizeof recording);
    close_with_error(recording.fd, error);
    return NULL;
}

static struct recording *read_whole(const struct trace_source *source, GError **error)
{
    g_autoptr(TraceFile) trace = trace_file_read(source, error);
    struct recording *recording =
        trace ? move_to_recording(&trace->tasks, trace->count, error) : NULL;
    if (!recording)
        return NULL;
    recording->checksum = g_compute_checksum_for_data(
        G_CHECKSUM_SHA256, (const guchar *)recording->whole.tasks, trace->count * TASK_BYTES);
    g_autofree char *name = text_for_terminal(source->path);
    fprintf(stderr, "poolbench: %s: %zu task%s; %s\n", name, trace->count,
            trace->count == 1 ? "" : "s", trace->understood);
    return recording;
}

static struct recording *read_without(const struct trace_source *source, const GArray *skips,
                                      GError **error)
{
    const struct recording *file = recording_load(source, NULL, error);
    if (!file)
        return NULL;
    struct trace_part part = file->whole;
    g_autofree struct trace_task *tasks = g_new(struct trace_task, part.count);
    if (!skips_remove(skips, &part, tasks, error))
        return NULL;
    struct recording *rest = move_to_recording(&tasks, part.count, error);
    if (rest)
        rest->checksum = file->checksum;
    return rest;
}

const struct recording *recording_load(const struct trace_source *source, const GArray *skips,
                                       GError **error)
{
    static GHashTable *cache; /* Only the planning thread uses this table. */
    if (!cache)
        cache = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *periods = skips ? skips_text(skips) : g_strdup("");
    g_autofree char *key = g_strjoin("\n", periods, source->path, source->log ? source->log : "",
                                     source->pattern, NULL);
    struct recording *recording = g_hash_table_lookup(cache, key);
    if (recording)
        return recording;
    recording = *periods ? read_without(source, skips, error) : read_whole(source, error);
    if (recording)
        g_hash_table_insert(cache, g_steal_pointer(&key), recording);
    return recording;
}

static size_t past_page_start(size_t offset)
{
    return offset % (size_t)sysconf(_SC_PAGESIZE);
}

const struct trace_task *recording_map(int fd, size_t first, size_t count)
{
    size_t offset = first * TASK_BYTES, lead = past_page_start(offset);
    char *pages = mmap(NULL, lead + count * TASK_BYTES, PROT_READ, MAP_SHARED | MAP_POPULATE, fd,
                       (off_t)(offset - lead));
    return pages == MAP_FAILED ? NULL : (const void *)(pages + lead);
}

void recording_unmap(const struct trace_task *tasks, size_t count)
{
    size_t lead = past_page_start((uintptr_t)tasks);
    if (tasks)
        munmap((char *)tasks - lead, lead + count * TASK_BYTES);
}
