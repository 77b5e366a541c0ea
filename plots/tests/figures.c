/* Figures of made-up result files, in which every right answer is known. */
#include "plots/figure.h"
#include "plots/gnuplot.h"

#include <glib/gstdio.h>
#include <string.h>

static GString *rows;
static GString *failures;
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
}

/* One round. pool is JSON text without its quotes, and more is further keys. */
static void add_row(const char *name, const char *pool, const char *design, double time,
                    const char *more)
{
    g_string_append_printf(
        rows,
        "%s{'case':'%s','name':'%s/%s','pool':'%s','design':'%s','workload':'%.*s',"
        "'repetition_index':0,'iterations':40,'real_time':%f,'cpu_time':1,'time_unit':'ns',"
        "'headline':'real_time',%s}",
        rows->len ? "," : "", name, name, pool, pool, design, (int)strcspn(name, "/"), name, time,
        more);
}

/* Two workers on a machine of 4 CPUs, at 1 us and 1 ms of work. */
static void add_work_sweep(const char *pool, const char *design, double overhead)
{
    add_row("flood/work=1ms", pool, design, 1e6 + overhead,
            "'workers':2,'params':{'work':1000000}");
    add_row("flood/work=1us", pool, design, 1e3 + overhead, "'workers':2,'params':{'work':1000}");
}

static void save_and_load(const char *path, const char *histograms)
{
    g_autofree char *text = g_strdup_printf(
        "{'context':{'poolbench':{'format':1,'machine':{'cpu_model':'Made up','cpus':4}}},"
        "'benchmarks':[%s],'failures':[%s],'histograms':{%s}}",
        rows->str, failures->str, histograms);
    g_assert_true(g_file_set_contents(path, g_strdelimit(text, "'", '"'), -1, NULL));
    g_autoptr(GError) error = NULL;
    g_ptr_array_add(sets, result_set_load(path, &error));
    g_assert_no_error(error);
    g_string_truncate(rows, 0);
}

static GPtrArray *charts_of(const char *name, guint expected)
{
    size_t i = 0;
    while (strcmp(figures[i]->name, name) != 0)
        i++;
    GPtrArray *charts = figure_charts(figures[i], sets);
    g_assert_cmpuint(charts->len, ==, expected);
    return charts;
}

static const struct curve *curve_of(const GPtrArray *charts, guint index)
{
    const struct chart *chart = charts->pdata[0];
    g_assert_cmpuint(index, <, chart->curves->len);
    return chart->curves->pdata[index];
}

static double first_y(const GPtrArray *charts, guint index)
{
    return g_array_index(curve_of(charts, index)->points[0], struct point, 0).y;
}

static bool has_finding(const GPtrArray *charts, const char *text)
{
    return g_ptr_array_find_with_equal_func(((struct chart *)charts->pdata[0])->findings, text,
                                            g_str_equal, NULL);
}

static void test_grouping(void)
{
    add_row("flood/workers=2", "a", "jdk8", 250, "'workers':2");
    add_row("flood/workers=1", "a", "jdk8", 500, "'workers':1");
    add_row("flood/workers=1", "b", "jdk6", 500, "'workers':1");
    add_row("flood/work=1us/workers=4", "a", "jdk8", 900, "'workers':4");
    g_string_assign(failures, "{'name':'flood/workers=1/b','case':'flood/workers=1',"
                              "'workload':'flood','pool':'b','status':'hang','reason':'late'}");
    save_and_load("a.json", "");
    g_autoptr(GPtrArray) charts = charts_of("throughput-workers", 1);
    g_assert_cmpuint(((struct chart *)charts->pdata[0])->curves->len, ==, 1);
    g_assert_cmpuint(curve_of(charts, 0)->points[0]->len, ==, 2);
    g_assert_cmpfloat(first_y(charts, 0), ==, 2e6);
    g_assert_true(has_finding(charts, "Not drawn: b at workers=1 (hang)."));
}

static void test_efficiency_and_creation(void)
{
    add_work_sweep("jdk8", "jdk8", 0);
    add_work_sweep("spawn", "spawn", 24000);
    add_row("flood/work=1us", "single", "single", 1000,
            "'workers':2,'params':{'work':1000},'placement':{'workers':['1']}");
    save_and_load("a.json", "");
    g_autoptr(GPtrArray) efficiency = charts_of("efficiency", 1);
    g_assert_cmpfloat(first_y(efficiency, 0), ==, 50);
    g_assert_cmpfloat(first_y(efficiency, 1), ==, 1);
    g_assert_cmpstr(curve_of(efficiency, 1)->label, ==, "spawn, of 4 CPUs");
    g_assert_cmpfloat(first_y(efficiency, 2), ==, 50);
    g_autoptr(GPtrArray) creation = charts_of("creation", 1);
    g_assert_true(has_finding(
        creation, "spawn costs less than 10% more than jdk8 from about 240 us (interpolated)."));
    g_assert_true(has_finding(creation, "spawn does not get within 10% of single in this sweep: at "
                                        "1 us it takes 25.00 times as long."));
}

static void test_burst(void)
{
    add_row("burst/gap=0", "a", "jdk8", 1,
            "'threads_created':5,'params':{'gap':0,'size':4},'pool_params':{'keepalive':7}");
    add_row("burst/gap=9ns", "a", "jdk8", 1, "'threads_created':40,'params':{'gap':9,'size':4}");
    save_and_load("a.json", "");
    g_autoptr(GPtrArray) charts = charts_of("burst", 1);
    g_assert_cmpfloat(first_y(charts, 0), ==, 0.5);
    g_assert_cmpfloat(g_array_index(((struct chart *)charts->pdata[0])->marks, struct mark, 0).x,
                      ==, 7);
}

static void test_percentiles_stop(void)
{
    struct histogram *latency = histogram_new();
    for (int ns = 1; ns <= 1000; ns++)
        histogram_record(latency, ns);
    g_autofree char *encoded = histogram_encode(latency);
    histogram_free(latency);
    g_autofree char *histograms = g_strdup_printf("'open/a':{'latency':'%s'}", encoded);
    add_row("open", "a", "jdk8", 1, "'latency_p99_ns':990,'latency_p999_ns':999");
    save_and_load("a.json", histograms);
    g_autoptr(GPtrArray) charts = charts_of("latency-percentiles", 1);
    const struct curve *curve = curve_of(charts, 0);
    g_assert_cmpfloat(g_array_index(curve->path, struct point, curve->path->len - 1).y, ==, 990);
    g_assert_cmpuint(curve->points[0]->len, ==, 1);
}

static void test_styles(void)
{
    add_work_sweep("jdk8:fair=yes", "jdk8", 0);
    add_work_sweep("jdk8", "jdk8", 0);
    save_and_load("a.json", "");
    add_work_sweep("jdk8", "jdk8", 1000);
    save_and_load("b.json", "");
    g_autoptr(GPtrArray) charts = charts_of("efficiency", 1);
    g_assert_cmpuint(curve_of(charts, 0)->style.colour, !=, curve_of(charts, 1)->style.colour);
    g_assert_cmpuint(curve_of(charts, 2)->style.colour, ==, curve_of(charts, 1)->style.colour);
    g_assert_cmpstr(curve_of(charts, 2)->label, ==, "jdk8 [2], of 2 CPUs");
    g_assert_cmpfloat(first_y(charts, 1), ==, 50);
    g_assert_cmpfloat(first_y(charts, 2), ==, 25);
}

static void assert_command(const char *prefix, const char *arguments, int expected,
                           const char *words)
{
    g_autofree char *program = g_shell_quote(BUILD_DIR "/poolbench");
    g_autofree char *line = g_strdup_printf("env %s %s plot %s", prefix, program, arguments);
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    int status = 0;
    g_assert_true(g_spawn_command_line_sync(line, &out, &err, &status, NULL));
    g_autoptr(GError) error = NULL;
    g_assert_cmpint(g_spawn_check_wait_status(status, &error) ? 0 : error->code, ==, expected);
    g_assert_nonnull(strstr(expected == 0 ? out : err, words));
}

static void test_refusals(void)
{
    add_row("flood", "a", "jdk8", 1, "'workers':1");
    save_and_load("lone.json", "");
    add_work_sweep("a", "jdk8", 0);
    save_and_load("a.json", "");
    assert_command("", "lone.json -o .", 2, "no figure has data");
    assert_command("", "a.json", 2, "-o DIR");
    assert_command("", "a.json -o a.json", 2, "cannot create");
    assert_command("", "a.json -o . --format gif", 2, "unknown format");
    assert_command("PATH=/nonexistent", "a.json -o .", 2, "gnuplot-nox");
    g_assert_true(g_file_test("efficiency.gp", G_FILE_TEST_EXISTS));
}

static void test_labels_stay_text(void)
{
    if (!gnuplot_is_installed()) {
        g_test_skip("gnuplot is not installed");
        return;
    }
    add_work_sweep("`echo x`_1^2 @a 5%\\\"7\\nEOD", "jdk8", 0);
    save_and_load("a.json", "");
    assert_command("", "a.json -o . --format PNG", 0, "efficiency.png");
    assert_command("", "a.json -o . --format pdf", 0, "efficiency.pdf");
    assert_command("", "a.json -o .", 0, "efficiency.svg");
    g_assert_cmpint(g_remove("efficiency.svg"), ==, 0);
    g_assert_true(gnuplot_run(".", "efficiency.gp", NULL));
    g_autofree char *image = NULL;
    g_assert_true(g_file_get_contents("efficiency.svg", &image, NULL, NULL));
    g_assert_nonnull(strstr(image, "`echo x`_1^2 @a 5%\"7 EOD"));
}

struct test {
    const char *path;
    void (*run)(void);
};

static void run_in_own_folder(const void *test)
{
    set_up();
    ((const struct test *)test)->run();
    tear_down();
}

int main(int argc, char **argv)
{
    static const struct test tests[] = {
        {"/figures/grouping", test_grouping},
        {"/figures/efficiency-and-creation", test_efficiency_and_creation},
        {"/figures/burst", test_burst},
        {"/figures/percentiles-stop", test_percentiles_stop},
        {"/figures/styles", test_styles},
        {"/figures/refusals", test_refusals},
        {"/figures/labels-stay-text", test_labels_stay_text},
    };
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
        g_test_add_data_func(tests[i].path, &tests[i], run_in_own_folder);
    return g_test_run();
}
