#include "plots/tests/made_up.h"

#include "plots/draw/gnuplot.h"
#include "pools/tests/missing.h"
#include "results/file/reader.h"

#include <glib/gstdio.h>
#include <string.h>

static GString *rows;
GString *context, *failures;
static GHashTable *rounds; /* The rounds so far, by the name of a row. */
static GPtrArray *sets;
static char *folder;

static void free_set(void *set)
{
    result_set_free(set);
}

static void set_up(void)
{
    rows = g_string_new(NULL);
    failures = g_string_new(NULL);
    context = g_string_new(NULL);
    rounds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    sets = g_ptr_array_new_with_free_func(free_set);
    folder = g_dir_make_tmp("poolbench-plots-XXXXXX", NULL);
    g_assert_cmpint(g_chdir(folder), ==, 0);
}

static void tear_down(void)
{
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(files));)
        g_remove(name);
    g_rmdir(folder);
    g_free(folder);
    g_ptr_array_unref(sets);
    g_string_free(rows, TRUE);
    g_string_free(failures, TRUE);
    g_string_free(context, TRUE);
    g_hash_table_unref(rounds);
}

void add_row(const char *name, const char *pool, const char *design, double time, const char *more)
{
    char *key = g_strconcat(name, "/", pool, NULL);
    int round = GPOINTER_TO_INT(g_hash_table_lookup(rounds, key));
    g_hash_table_insert(rounds, key, GINT_TO_POINTER(round + 1));
    g_string_append_printf(
        rows,
        "%s{'case':'%s','name':'%s/%s','pool':'%s','design':'%s','workload':'%.*s',"
        "'repetition_index':%d,'iterations':40,'real_time':%f,'cpu_time':1,'time_unit':'ns',"
        "'headline':'real_time',%s}",
        rows->len ? "," : "", name, name, pool, pool, design, (int)strcspn(name, "/"), name, round,
        time, more);
}

void add_work_sweep(const char *pool, const char *design, double overhead)
{
    add_row("flood/work=1ms", pool, design, 1e6 + overhead,
            "'workers':2,'params':{'work':1000000}");
    add_row("flood/work=1us", pool, design, 1e3 + overhead, "'workers':2,'params':{'work':1000}");
}

void save_and_load(const char *path, const char *histograms)
{
    g_autofree char *text = g_strdup_printf(
        "{'context':{'poolbench':{%s'format':1,'machine':{'cpu_model':'Made up','cpus':4}}},"
        "'benchmarks':[%s],'failures':[%s],'histograms':{%s}}",
        context->str, rows->str, failures->str, histograms);
    g_assert_true(g_file_set_contents(path, g_strdelimit(text, "'", '"'), -1, NULL));
    g_autoptr(GError) error = NULL;
    g_ptr_array_add(sets, result_set_load(path, &error));
    g_assert_no_error(error);
    g_string_truncate(rows, 0);
    g_hash_table_remove_all(rounds);
}

GPtrArray *charts_of(const char *figure, guint expected)
{
    size_t i = 0;
    while (strcmp(figures[i]->name, figure) != 0)
        i++;
    GPtrArray *charts = figure_charts(figures[i], sets);
    g_assert_cmpuint(charts->len, ==, expected);
    return charts;
}

void assert_command(const char *prefix, const char *arguments, int expected, const char *words)
{
    g_autofree char *program = g_shell_quote(BUILD_DIR "/poolbench");
    g_autofree char *line = g_strdup_printf("env %s %s %s", prefix, program, arguments);
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    int status = 0;
    g_assert_true(g_spawn_command_line_sync(line, &out, &err, &status, NULL));
    g_autoptr(GError) error = NULL;
    g_assert_cmpint(g_spawn_check_wait_status(status, &error) ? 0 : error->code, ==, expected);
    g_autofree char *both = g_strconcat(out, err, NULL);
    assert_holds(both, words);
}

char *read_file(const char *path)
{
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part))
        g_error("expected '%s' in: %.4000s", part, text);
}

bool lacks_gnuplot(void)
{
    if (!gnuplot_is_installed())
        test_skip_for_want_of("gnuplot");
    return !gnuplot_is_installed();
}

static void run_in_own_folder(const void *test)
{
    set_up();
    ((const struct test *)test)->run();
    tear_down();
}

int run_tests(int argc, char **argv, const struct test *tests, size_t count)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < count; i++)
        g_test_add_data_func(tests[i].path, &tests[i], run_in_own_folder);
    return g_test_run();
}
