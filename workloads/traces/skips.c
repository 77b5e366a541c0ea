#include "workloads/traces/skips.h"

#include "results/base/error.h"
#include "results/base/units.h"
#include "workloads/traces/cell.h"

static struct skip *skip_at(const GArray *skips, guint index)
{
    return &g_array_index(skips, struct skip, index);
}

static bool parse_time(const char *text, int64_t *ns, GError **error)
{
    struct cell cell;
    const char *why = cell_read(text, NULL, &(struct date_state){0}, &cell);
    *ns = cell.ns;
    if (cell.lacks_unit)
        return input_error(
            error, "'%.40s' has no unit; give each time its own, as in skip=5min..6min", text);
    return (!why && cell.form == CELL_NUMBER && cell.ns >= 0 &&
            (double)cell.ns <= LONGEST_TRACE_NS) ||
           input_error(error,
                       "'%.40s' is not a time of up to a year after the trace's first arrival; "
                       "write one such as 90s or 5min",
                       text);
}

static bool parse_period(const char *text, struct skip *skip, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, "..", -1);
    if (g_strv_length(ends) != 2 || !*ends[0] || !*ends[1] || *ends[1] == '.')
        return input_error(error, "a period needs a start and an end; write skip=5min..6min, or "
                                  "skip=5min..6min+20min..21min for several");
    if (!parse_time(ends[0], &skip->from_ns, error) || !parse_time(ends[1], &skip->to_ns, error))
        return false;
    return skip->from_ns < skip->to_ns ||
           input_error(error, "a period must end after it starts; both times count from the "
                              "trace's first arrival, as in skip=5min..6min");
}

GArray *skips_parse(const char *text, GError **error)
{
    g_autoptr(GArray) skips = g_array_new(false, false, sizeof(struct skip));
    g_auto(GStrv) periods = g_strsplit(text ? text : "", "+", -1);
    for (char **period = periods; *period; period++) {
        struct skip skip;
        if (!parse_period(*period, &skip, error)) {
            g_prefix_error(error, "skip=%.80s: ", text);
            return NULL;
        }
        g_array_append_val(skips, skip);
    }
    skips_merge(skips);
    return g_steal_pointer(&skips);
}

static int by_start(const void *a, const void *b)
{
    int64_t one = ((const struct skip *)a)->from_ns, other = ((const struct skip *)b)->from_ns;
    return (one > other) - (one < other);
}

void skips_merge(GArray *skips)
{
    g_array_sort(skips, by_start);
    for (guint i = 1; i < skips->len;) {
        struct skip *before = skip_at(skips, i - 1);
        if (skip_at(skips, i)->from_ns > before->to_ns) {
            i++;
            continue;
        }
        before->to_ns = MAX(before->to_ns, skip_at(skips, i)->to_ns);
        g_array_remove_index(skips, i);
    }
}

char *skips_text(const GArray *skips)
{
    const int64_t minute = 60 * NS_PER_S;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < skips->len; i++) {
        const struct skip *skip = skip_at(skips, i);
        bool in_minutes = skip->from_ns % minute == 0 && skip->to_ns % minute == 0;
        double unit_ns = (double)(in_minutes ? minute : NS_PER_S);
        const char *unit = in_minutes ? "min" : "s";
        g_string_append_printf(text, "%s%.15g%s..%.15g%s", i ? "+" : "",
                               (double)skip->from_ns / unit_ns, unit, (double)skip->to_ns / unit_ns,
                               unit);
    }
    return g_string_free(text, false);
}

bool skips_remove(const GArray *skips, struct trace_part *part, struct trace_task *into,
                  GError **error)
{
    int64_t last_ns = part->tasks[part->count - 1].arrival_ns, removed_ns = 0;
    if (skips->len > 0 && skip_at(skips, skips->len - 1)->from_ns > last_ns) {
        g_autofree char *start = units_duration((double)skip_at(skips, skips->len - 1)->from_ns);
        g_autofree char *last = units_duration((double)last_ns);
        return input_error(error,
                           "skip names a period from %s, but the last task arrives at %s; "
                           "count from the trace's first arrival",
                           start, last);
    }
    size_t kept = 0;
    guint next = 0;
    for (size_t i = 0; i < part->count; i++) {
        struct trace_task task = part->tasks[i];
        for (; next < skips->len && skip_at(skips, next)->to_ns <= task.arrival_ns; next++)
            removed_ns += skip_at(skips, next)->to_ns - skip_at(skips, next)->from_ns;
        if (next < skips->len && skip_at(skips, next)->from_ns <= task.arrival_ns)
            continue;
        task.arrival_ns -= removed_ns;
        into[kept++] = task;
    }
    *part = (struct trace_part){into, kept};
    return kept > 0 || input_error(error, "skip leaves out every task; skip a shorter period");
}

int64_t skips_closed_ns(const GArray *skips, int64_t logged_ns)
{
    int64_t closed_ns = logged_ns;
    for (guint i = 0; i < skips->len && skip_at(skips, i)->from_ns < logged_ns; i++)
        closed_ns -= MIN(skip_at(skips, i)->to_ns, logged_ns) - skip_at(skips, i)->from_ns;
    return closed_ns;
}

int64_t skips_logged_ns(const GArray *skips, int64_t closed_ns)
{
    int64_t logged_ns = closed_ns;
    for (guint i = 0; i < skips->len && skip_at(skips, i)->from_ns <= logged_ns; i++)
        logged_ns += skip_at(skips, i)->to_ns - skip_at(skips, i)->from_ns;
    return logged_ns;
}
