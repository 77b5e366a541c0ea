/* Seeded traces, written in seeded styles, must come back to the nanosecond. Damaged ones must be
 * refused or give a well-formed trace. */
#include "workloads/traces/stamps.h"
#include "workloads/traces/tests/fixture.h"
#include "workloads/traces/window.h"

#include <inttypes.h>

#define PICK(random, ...) \
    ((const char *[]){    \
        __VA_ARGS__})[g_rand_int(random) % G_N_ELEMENTS(((const char *[]){__VA_ARGS__}))]

enum { COLUMNS = 4, NOTE = 3, SECOND = 1000000000 };

struct style {
    const char *delimiter, *line_end, *quote;
    char mark;
    int units[NOTE]; /* Powers of 1000 ns. */
    bool units_in_cells, dates;
    int first_column;
    int64_t origin_ns;
};

static const char *const unit_names[] = {"ns", "us", "ms", "s"};

static struct style any_style(GRand *random)
{
    struct style style = {.delimiter = PICK(random, ",", ";", "\t", "|", ", "),
                          .line_end = PICK(random, "\n", "\r\n", "\r"),
                          .quote = PICK(random, "", "", "\""),
                          .units_in_cells = g_rand_boolean(random),
                          .dates = g_rand_int(random) % 3 == 0,
                          .first_column = g_rand_int_range(random, 0, COLUMNS)};
    style.mark = *style.delimiter == ';' ? ',' : '.';
    for (int i = 0; i < NOTE; i++)
        style.units[i] = g_rand_int_range(random, 0, 4);
    if (style.dates || g_rand_boolean(random))
        style.origin_ns = INT64_C(1700000000) * SECOND + (int64_t)g_rand_int(random) * 1000003;
    return style;
}

static void write_number(GString *text, const struct style *style, int column, int64_t ns)
{
    int unit = style->units[column];
    int64_t factor = (int64_t[]){1, 1000, 1000000, SECOND}[unit];
    g_string_append_printf(text, "%" PRId64, ns / factor);
    if (unit > 0)
        g_string_append_printf(text, "%c%0*" PRId64, style->mark, 3 * unit, ns % factor);
    g_string_append(text, style->units_in_cells ? unit_names[unit] : "");
}

static void write_date(GString *text, GRand *random, int64_t ns)
{
    int hours = g_rand_int_range(random, -11, 12);
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(ns / SECOND + hours * 3600);
    g_autofree char *whole = g_date_time_format(date, g_rand_boolean(random) ? "%FT%T" : "%F %T");
    g_string_append_printf(text, "%s.%09" PRId64 "%+03d:00", whole, ns % SECOND, hours);
}

static void write_name(GString *text, const struct style *style, GRand *random, int column)
{
    const char *names[] = {PICK(random, "arrival", "Arrival", "ARRIVAL", "arrival time"),
                           PICK(random, "work", "Work"), PICK(random, "sleep", "SLEEP"), "note"};
    g_string_append(text, names[column]);
    if (column == NOTE || style->units_in_cells || (column == 0 && style->dates))
        return;
    bool brackets = g_rand_boolean(random);
    g_string_append_printf(text, brackets ? " (%s)" : "_%s", unit_names[style->units[column]]);
}

/* The header if task is NULL. */
static void write_row(GString *text, const struct style *style, GRand *random,
                      const struct trace_task *task)
{
    for (int i = 0; i < COLUMNS; i++) {
        int column = (style->first_column + i) % COLUMNS;
        const char *quote = task && column == NOTE ? "\"" : style->quote;
        g_string_append_printf(text, "%s%s", i ? style->delimiter : "", quote);
        if (!task)
            write_name(text, style, random, column);
        else if (column == NOTE)
            g_string_append(text, PICK(random, "", "é", "a,b;c", "x\"\"y", "two\r\n\r\nlines"));
        else if (column > 0)
            write_number(text, style, column, column == 1 ? task->work_ns : task->sleep_ns);
        else if (style->dates)
            write_date(text, random, style->origin_ns + task->arrival_ns);
        else
            write_number(text, style, column, style->origin_ns + task->arrival_ns);
        g_string_append(text, quote);
    }
    g_string_append(text, style->line_end);
}

static GString *write_trace(GRand *random, const struct trace_task *tasks, int count)
{
    struct style style = any_style(random);
    GString *text = g_string_new(PICK(random, "", "\xef\xbb\xbf"));
    if (g_rand_boolean(random))
        g_string_append_printf(
            text, "%s%s", PICK(random, "", "Arrivals", "sep=;", "5\" disk, 2024"), style.line_end);
    write_row(text, &style, random, NULL);
    g_autofree int *order = g_new(int, count);
    bool shuffled = g_rand_boolean(random);
    for (int i = 0; i < count; i++) {
        int place = shuffled ? g_rand_int_range(random, 0, i + 1) : i;
        order[i] = place < i ? order[place] : i;
        order[place] = i;
    }
    for (int i = 0; i < count; i++) {
        if (g_rand_int(random) % 8 == 0)
            g_string_append_printf(text, "%s%s", PICK(random, "", "  ", style.delimiter),
                                   style.line_end);
        write_row(text, &style, random, &tasks[order[i]]);
    }
    if (g_rand_boolean(random))
        g_string_truncate(text, text->len - strlen(style.line_end));
    return text;
}

static struct trace_task *any_tasks(GRand *random, int count)
{
    struct trace_task *tasks = g_new(struct trace_task, count);
    for (int i = 0; i < count; i++) {
        tasks[i].arrival_ns =
            i ? tasks[i - 1].arrival_ns + 1 + (g_rand_int(random) >> g_rand_int(random) % 32) : 0;
        tasks[i].work_ns = g_rand_int(random) >> g_rand_int(random) % 32;
        tasks[i].sleep_ns = g_rand_int(random) >> g_rand_int(random) % 32;
    }
    return tasks;
}

static void test_round_trip(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 400; round++) {
        /* The long one crosses the reader's buffer. */
        int count = round == 0 ? 60000 : g_rand_int_range(random, 1, 30);
        g_autofree struct trace_task *tasks = any_tasks(random, count);
        g_autoptr(GString) text = write_trace(random, tasks, count);
        g_autoptr(TraceFile) trace = read_good(text->str);
        g_assert_cmpuint(trace->count, ==, count);
        g_assert_true(memcmp(trace->tasks, tasks, count * sizeof *tasks) == 0);
    }
}

static void test_damage(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int refused = 0, rounds = 1000;
    for (int round = 0; round < rounds; round++) {
        g_autofree struct trace_task *tasks = any_tasks(random, 4);
        g_autoptr(GString) text = write_trace(random, tasks, 4);
        for (int left = g_rand_int_range(random, 1, 4); left > 0; left--) {
            int place = g_rand_int_range(random, 0, (int)text->len);
            g_string_erase(text, place, g_rand_boolean(random));
            g_string_insert(text, place,
                            PICK(random, "", "\"", "-", ":", ",", ".", "\n", "T", "\xff",
                                 "e99999999999999999999", "e-40",
                                 "999999999999999999999999999999999999999999"));
        }
        g_autoptr(GError) error = NULL;
        g_autoptr(TraceFile) trace = read_bytes(text->str, text->len, 0, &error);
        g_assert_true(g_utf8_validate(trace ? trace->understood : error->message, -1, NULL));
        refused += !trace;
        for (size_t i = 0; trace && i < trace->count; i++) {
            const struct trace_task *task = &trace->tasks[i];
            g_assert_true(i ? task->arrival_ns >= task[-1].arrival_ns : task->arrival_ns == 0);
            g_assert_true(task->work_ns >= 0 && task->sleep_ns >= 0);
        }
    }
    g_assert_true(refused > 0 && refused < rounds);
}

static int by_arrival(const void *left, const void *right)
{
    const struct trace_task *a = left, *b = right;
    return (int)(a->arrival_ns - b->arrival_ns);
}

/* Small numbers, so that there are many ties. The first rows rise and fall, so they are never read
 * backwards. */
static GArray *crowded_tasks(GRand *random)
{
    GArray *tasks = g_array_new(FALSE, FALSE, sizeof(struct trace_task));
    for (int i = 0, count = g_rand_int_range(random, 3, 70); i < count; i++) {
        struct trace_task task = {i < 3 ? i % 2 : g_rand_int_range(random, 0, 40),
                                  g_rand_int(random) % 4, 1 + g_rand_int(random) % 9};
        g_array_append_val(tasks, task);
    }
    return tasks;
}

static void test_sort_is_stable(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 300; round++) {
        g_autoptr(GArray) tasks = crowded_tasks(random), expected = g_array_copy(tasks);
        stamps_sort(tasks);
        g_array_sort(expected, by_arrival);
        g_assert_true(memcmp(tasks->data, expected->data, tasks->len * sizeof(struct trace_task)) ==
                      0);
    }
}

static int64_t load_of(struct trace_part part)
{
    int64_t load = 0;
    for (size_t i = 0; i < part.count; i++)
        load += part.tasks[i].work_ns + part.tasks[i].sleep_ns;
    return load;
}

/* Against trying every moment. */
static void test_peaks(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < 300; round++) {
        g_autoptr(GArray) tasks = crowded_tasks(random);
        stamps_sort(tasks);
        const struct trace_part all = {(struct trace_task *)tasks->data, tasks->len};
        int64_t length = g_rand_int_range(random, 1, 50), most_load = 0;
        size_t most_arrivals = 0, most_running = 0;
        for (int64_t now = 0; now < 40; now++) {
            size_t arrivals = 0, running = 0;
            for (const struct trace_task *task = all.tasks; task < all.tasks + all.count; task++) {
                int64_t age = now - task->arrival_ns;
                arrivals += age <= 0 && -age < length;
                running += age >= 0 && age < 2 * (task->work_ns + task->sleep_ns) + 1;
            }
            struct trace_part part = trace_between(all, now, now + length);
            g_assert_cmpuint(part.count, ==, arrivals);
            most_load = MAX(most_load, load_of(part));
            most_arrivals = MAX(most_arrivals, arrivals);
            most_running = MAX(most_running, running);
        }
        g_assert_cmpuint(peak_arrivals(all, length), ==, most_arrivals);
        g_assert_cmpuint(peak_concurrency(all, 2, 1), ==, most_running);
        g_assert_cmpint(load_of(trace_busiest(all, length)), ==, most_load);
        g_assert_cmpint(trace_span_ns(trace_busiest(all, length)), <, length);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/trace/round-trip", test_round_trip);
    g_test_add_func("/trace/damage", test_damage);
    g_test_add_func("/trace/sort-is-stable", test_sort_is_stable);
    g_test_add_func("/trace/peaks", test_peaks);
    return g_test_run();
}
