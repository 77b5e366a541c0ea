#include "workloads/traces/recording.h"

#include "results/base/error.h"
#include "results/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* Stay above the low descriptors, which are replaced in a child process. */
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

static void give_up(int fd, GError **error)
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
    give_up(fd, error);
    return -1;
}

/* Moves the tasks into the memory file. It works from the end and frees each chunk once written, so
 * that the whole trace is never in memory twice. */
static bool move_tasks(struct trace_file *trace, int fd)
{
    while (trace->count > 0) {
        size_t first = trace->count - MIN(trace->count, TASKS_PER_MOVE);
        if (!write_tasks(fd, trace->tasks, first, trace->count))
            return false;
        trace->count = first;
        trace->tasks = g_renew(struct trace_task, trace->tasks, first);
    }
    return true;
}

static struct recording *record(const struct trace_source *source, GError **error)
{
    g_autoptr(TraceFile) trace = trace_file_read(source, error);
    if (!trace)
        return NULL;
    size_t count = trace->count;
    struct recording recording = {.fd = create_memory_file(), .whole.count = count};
    if (recording.fd < 0 || !move_tasks(trace, recording.fd) ||
        !(recording.whole.tasks = recording_map(recording.fd, 0, count))) {
        give_up(recording.fd, error);
        return NULL;
    }
    g_autofree char *checksum = g_compute_checksum_for_data(
        G_CHECKSUM_SHA256, (const guchar *)recording.whole.tasks, count * TASK_BYTES);
    g_strlcpy(recording.checksum, checksum, sizeof recording.checksum);
    g_autofree char *name = text_for_terminal(source->path);
    fprintf(stderr, "poolbench: %s: %zu task%s; %s\n", name, count, count == 1 ? "" : "s",
            trace->understood);
    return g_memdup2(&recording, sizeof recording);
}

const struct recording *recording_load(const struct trace_source *source, GError **error)
{
    static GHashTable *by_source; /* Only the planning thread uses this table. */
    if (!by_source)
        by_source = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *key =
        g_strjoin("\n", source->path, source->log ? source->log : "", source->pattern, NULL);
    struct recording *recording = g_hash_table_lookup(by_source, key);
    if (!recording && (recording = record(source, error)))
        g_hash_table_insert(by_source, g_steal_pointer(&key), recording);
    return recording;
}

static struct recording *record_without(const struct recording *whole, const GArray *skips,
                                        GError **error)
{
    struct recording rest = *whole;
    g_autofree struct trace_task *tasks = g_new(struct trace_task, whole->whole.count);
    if (!skips_remove(skips, &rest.whole, tasks, error))
        return NULL;
    rest.fd = recording_share(rest.whole, error);
    if (rest.fd < 0)
        return NULL;
    rest.whole.tasks = recording_map(rest.fd, 0, rest.whole.count);
    if (rest.whole.tasks)
        return g_memdup2(&rest, sizeof rest);
    give_up(rest.fd, error);
    return NULL;
}

const struct recording *recording_without(const struct recording *whole, const GArray *skips,
                                          GError **error)
{
    static GHashTable *by_skips; /* Only the planning thread uses it. */
    if (skips->len == 0)
        return whole;
    if (!by_skips)
        by_skips = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *periods = skips_text(skips);
    g_autofree char *key = g_strconcat(whole->checksum, periods, NULL);
    struct recording *rest = g_hash_table_lookup(by_skips, key);
    if (!rest && (rest = record_without(whole, skips, error)))
        g_hash_table_insert(by_skips, g_steal_pointer(&key), rest);
    return rest;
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
