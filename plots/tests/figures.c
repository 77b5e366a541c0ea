/* Figures of made-up result files, in which every right answer is known. */
#include "plots/draw/gnuplot.h"
#include "plots/draw/scale.h"
#include "plots/draw/text.h"
#include "plots/tests/made_up.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

static const struct curve *curve_of(const GPtrArray *charts, guint index)
{
    const struct chart *chart = chart_at(charts, 0);
    g_assert_cmpuint(index, <, chart->curves->len);
    return chart_curve_at(chart, index);
}

static double first_y(const GPtrArray *charts, guint index)
{
    return g_array_index(curve_of(charts, index)->points[0], struct point, 0).y;
}

static bool has_note(const GPtrArray *charts, const char *text)
{
    return g_ptr_array_find_with_equal_func(chart_at(charts, 0)->notes, text, g_str_equal, NULL);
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
    g_assert_cmpuint(chart_at(charts, 0)->curves->len, ==, 2);
    g_assert_true(curve_of(charts, 1)->guide);
    g_assert_cmpuint(curve_of(charts, 0)->points[0]->len, ==, 2);
    g_assert_cmpfloat(first_y(charts, 0), ==, 2e6);
    g_assert_true(has_note(charts, "Not drawn: b at workers=1 (hang)."));
}

static void test_longest_sweep_leads(void)
{
    add_row("flood/workers=1", "a", "jdk8", 500, "'workers':1");
    add_row("flood/workers=2", "a", "jdk8", 250, "'workers':2");
    add_row("flood/work=1us/workers=1", "a", "jdk8", 1000, "'workers':1");
    add_row("flood/work=1us/workers=2", "a", "jdk8", 900, "'workers':2");
    add_row("flood/work=1us/workers=4", "a", "jdk8", 900, "'workers':4");
    save_and_load("a.json", "");
    g_autoptr(GPtrArray) charts = charts_of("throughput-workers", 2);
    g_assert_cmpuint(curve_of(charts, 0)->points[0]->len, ==, 3);
}

/* The machine has 4 CPUs, and one thread is the producer. */
static void test_oversubscribed_points(void)
{
    add_row("flood/workers=3", "a", "jdk8", 500, "'workers':3,'threads_peak':3");
    add_row("flood/workers=4", "a", "jdk8", 500, "'workers':4,'threads_peak':4");
    add_row("flood/workers=4", "b", "single", 500, "'workers':4,'threads_peak':1");
    save_and_load("a.json", "");
    g_autoptr(GPtrArray) charts = charts_of("throughput-workers", 1);
    g_assert_false(g_array_index(curve_of(charts, 0)->points[0], struct point, 0).ringed);
    g_assert_true(g_array_index(curve_of(charts, 0)->points[0], struct point, 1).ringed);
    g_assert_false(g_array_index(curve_of(charts, 1)->points[0], struct point, 0).ringed);
    g_assert_true(has_note(charts, "A ring marks more threads than CPUs, counting the producers."));
    if (!lacks_gnuplot())
        assert_command("", "plot a.json -o . --figure throughput-workers", 0, "workers.svg");
}

/* The plan gives the workload's traits and keys. Neither can be read from the names. */
static void test_unknown_workload(void)
{
    GString *plan = g_string_assign(context, "'plan':[");
    for (int workers = 1; workers <= 2; workers++) {
        g_autofree char *name = g_strdup_printf("novel/%d", workers);
        g_autofree char *size = g_strdup_printf("'workers':%d", workers);
        add_row(name, "a", "jdk8", 500, size);
        g_string_append_printf(
            plan,
            "{'case':'%s','workload':'novel','pools':['a'],'specs':['a'],'rounds':1,"
            "'assignments':{'file':'a/x=y','workers':'%d'},"
            "'traits':{'topic':'throughput'}}%s",
            name, workers, workers == 1 ? "," : "],");
    }
    save_and_load("a.json", "");
    g_autoptr(GPtrArray) charts = charts_of("throughput-workers", 1);
    g_assert_cmpstr(chart_at(charts, 0)->exact, ==, "novel: file=a/x=y");
    g_ptr_array_unref(charts_of("latency-workers", 0));
    assert_command("PATH=/nonexistent", "report a.json -o .", 0, "index.html");
    g_autofree char *html = read_file("index.html");
    assert_holds(html, "<section id=throughput>");
    g_assert_null(strstr(html, "id=other"));
}

static void test_gaps_share_a_note(void)
{
    add_work_sweep("a", "jdk8", 0);
    g_string_assign(failures,
                    "{'name':'flood/work=1ms/b','case':'flood/work=1ms','workload':'flood',"
                    "'pool':'b','status':'hang','reason':'late'},"
                    "{'name':'flood/work=1us/b','case':'flood/work=1us','workload':'flood',"
                    "'pool':'b','status':'hang','reason':'late'}");
    save_and_load("a.json", "");
    g_autoptr(GPtrArray) charts = charts_of("efficiency", 1);
    g_assert_true(has_note(charts, "Not drawn: b at work=1us, 1ms (hang)."));
}

static void test_path_in_subtitle(void)
{
    add_row("trace/file=/a/b.csv/speed=1/workers=2", "a", "jdk8", 1,
            "'params':{'speed':1},'latency_p50_ns':5,'latency_p99_ns':9");
    add_row("trace/file=/a/b.csv/speed=2/workers=2", "a", "jdk8", 1,
            "'params':{'speed':2},'latency_p50_ns':5,'latency_p99_ns':9");
    save_and_load("a.json", "");
    g_autoptr(GPtrArray) charts = charts_of("latency-speed", 1);
    g_assert_cmpstr(chart_at(charts, 0)->exact, ==, "trace: file=/a/b.csv, workers=2");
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
    g_assert_cmpstr(
        chart_at(creation, 0)->finding, ==,
        "spawn seems to be within 10% of jdk8 once tasks take about 240 us, although it could use "
        "more CPUs, but more rounds must confirm that.");
    g_autofree char *script = gnuplot_script(chart_at(creation, 0), IMAGE_SVG);
    assert_holds(script, "* 1.000000):2 with points");
    g_assert_false(g_regex_match_simple("place\\(\\$1\\) \\* (?!1\\.000000)", script, 0, 0));
}

static void test_no_crossover_by_rejecting(void)
{
    add_work_sweep("jdk8", "jdk8", 0);
    add_row("flood/work=1us", "spawn", "spawn", 2e4, "'workers':2,'params':{'work':1000}");
    add_row("flood/work=1ms", "spawn", "spawn", 10,
            "'workers':2,'params':{'work':1e6},'tasks_submitted':9,'tasks_rejected':9");
    save_and_load("a.json", "");
    g_autoptr(GPtrArray) charts = charts_of("creation", 1);
    const struct chart *chart = chart_at(charts, 0);
    g_assert_cmpuint(chart->marks->len, ==, 0);
    g_assert_null(strstr(chart->finding, "within 10%"));
}

static void test_chosen_metric(void)
{
    add_row("flood/workers=1", "a", "jdk8", 1, "'workers':1,'cpu_time_per_task_ns':30");
    add_row("flood/workers=2", "a", "jdk8", 1, "'workers':2,'cpu_time_per_task_ns':70");
    save_and_load("a.json", "");
    assert_command("PATH=/nonexistent", "plot a.json -o . --metric CPU_time_per_task_ns", 2,
                   "other figures;");
    g_autofree char *csv = read_file("throughput-workers.csv");
    assert_holds(csv, "Workers,count,2,CPU time per task,ns,70,");
    assert_command("PATH=/nonexistent", "report a.json -o . --metric cpu_time_per_task_ns", 0, "");
    g_autofree char *html = read_file("index.html");
    assert_holds(html, "CPU time per task</th>");
    assert_command("", "plot a.json -o . --metric p99", 2, "did you mean 'wait_p99_ns'? The next");
}

static void test_burst(void)
{
    add_row("burst/gap=0", "a", "jdk8", 1,
            "'threads_created':5,'params':{'gap':0,'size':4},'pool_params':{'keepalive':7}");
    add_row("burst/gap=9ns", "a", "jdk8", 1, "'threads_created':40,'params':{'gap':9,'size':4}");
    save_and_load("a.json", "");
    g_autoptr(GPtrArray) charts = charts_of("burst", 1);
    g_assert_cmpfloat(first_y(charts, 0), ==, 0.5);
    g_assert_cmpfloat(g_array_index(chart_at(charts, 0)->marks, struct mark, 0).x, ==, 7);
}

static void test_percentiles_stop(void)
{
    struct histogram *latency = histogram_new();
    for (int ns = 1; ns <= 1000; ns++)
        histogram_record(latency, ns);
    g_autofree char *encoded = histogram_encode(latency);
    histogram_free(latency);
    g_autofree char *histograms = g_strdup_printf("'open/a':{'latency':'%s'}", encoded);
    add_row("open", "a", "jdk8", 1, "'latency_p99_ns':99,'latency_p999_ns':999");
    save_and_load("a.json", histograms);
    g_autoptr(GPtrArray) charts = charts_of("latency-percentiles", 1);
    const struct curve *curve = curve_of(charts, 0);
    g_assert_cmpfloat(g_array_index(curve->path, struct point, curve->path->len - 1).y, ==, 990);
    /* The markers lie on the curve, whatever the rounds' own percentiles were. */
    g_assert_cmpuint(curve->points[0]->len, ==, 3);
    g_assert_cmpfloat(point_at(curve->points[0], 2)->y, ==, 990);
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

static void test_twelve_markers(void)
{
    for (char label[] = "a"; label[0] < 'a' + 12; label[0]++)
        add_work_sweep(label, "jdk8", 0);
    save_and_load("a.json", "");
    g_autoptr(GPtrArray) charts = charts_of("efficiency", 1);
    for (guint i = 0; i < 12; i++)
        for (guint j = 0; j < i; j++)
            g_assert_cmpint(curve_of(charts, i)->style.marker, !=,
                            curve_of(charts, j)->style.marker);
}

static guint count_plots(const char *figure)
{
    g_autoptr(GPtrArray) charts = charts_of(figure, 1);
    g_autofree char *script = gnuplot_script(chart_at(charts, 0), IMAGE_SVG);
    g_auto(GStrv) parts = g_strsplit(script, "\nplot ", -1);
    return g_strv_length(parts) - 1;
}

/* A pool that is in two files counts once. */
static void test_many_pools_get_a_plot_each(void)
{
    for (char label[] = "a"; label[0] < 'a' + 6; label[0]++)
        add_work_sweep(label, "jdk8", 0);
    save_and_load("a.json", "");
    add_work_sweep("a", "jdk8", 0);
    save_and_load("b.json", "");
    g_assert_cmpuint(count_plots("efficiency"), ==, 1);
    add_work_sweep("g", "jdk8", 0);
    save_and_load("c.json", "");
    g_assert_cmpuint(count_plots("efficiency"), ==, 7);
    if (!lacks_gnuplot())
        assert_command("", "plot a.json b.json c.json -o . --figure efficiency", 0,
                       "efficiency.svg");
}

static void test_ideal_queue(void)
{
    add_row("closed/clients=1", "a", "jdk8", 1,
            "'params':{'clients':1},'latency_p50_ns':5,'latency_p99_ns':9,'ideal_latency_p50_ns':3,"
            "'ideal_latency_p99_ns':4");
    add_row("closed/clients=2", "a", "jdk8", 1,
            "'params':{'clients':2},'latency_p50_ns':6,'latency_p99_ns':10");
    add_row("closed/clients=1", "b", "jdk8", 1,
            "'params':{'clients':1},'latency_p50_ns':6,'latency_p99_ns':10");
    save_and_load("a.json", "");
    g_autoptr(GPtrArray) charts = charts_of("latency-clients", 1);
    g_assert_cmpuint(chart_at(charts, 0)->curves->len, ==, 3);
    g_assert_cmpstr(curve_of(charts, 2)->label, ==, "ideal queue for a");
    g_assert_cmpfloat(first_y(charts, 0), ==, 9);
    g_assert_cmpfloat(first_y(charts, 2), ==, 4);
}

static void test_choices(void)
{
    add_work_sweep("a", "jdk8", 0);
    add_work_sweep("=b,c", "jdk8", 1000);
    save_and_load("a.json", "");
    assert_command("PATH=/nonexistent",
                   "plot a.json -o . --figure Efficiency --pool =b,c --size one-column --format "
                   "pdf --bare --title Größe",
                   2, "efficiency.gp");
    g_assert_false(g_file_test("rounds.gp", G_FILE_TEST_EXISTS));
    g_autofree char *csv = read_file("efficiency.csv");
    assert_holds(csv, "series,file,statistic,x_axis,x_unit,x,y_axis,y_unit,y,low,high\n");
    assert_holds(csv, "low,high\n\"'=b,c, of 2 CPUs\",1,median,Computation per "
                      "task,ns,1000,Efficiency,percent,25,25,25\n");
    g_assert_null(strstr(csv, "\"a, of"));
    g_autofree char *script = read_file("efficiency.gp");
    assert_holds(script, "pdfcairo size 3.33333in,");
    g_assert_null(strstr(script, "Made up"));
    g_autofree char *caption = read_file("efficiency.txt");
    g_assert_true(g_str_has_prefix(caption, "Größe\n"));
    assert_holds(caption, "\nflood\n");
    assert_holds(caption, "Made up");
}

/* On any range and width, there are tics, they lie on the axis, and no two labels touch. */
static void test_tics(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 200; i++) {
        enum unit unit = i % 2 ? UNIT_RATIO : i % 4 ? UNIT_BYTES : UNIT_DURATION;
        double least = pow(10, g_rand_double_range(random, 0, 4) - (i % 2 ? 3 : 0));
        double most = least * pow(10, pow(g_rand_double_range(random, 0, 2.4), 2));
        double ems = g_rand_double_range(random, 18, 60);
        struct scale scale = scale_for_range(unit, least, most, ems);
        g_assert_cmpuint(scale.tic_count, >, 0);
        double taken = -INFINITY;
        for (guint j = 0; j < scale.tic_count; j++) {
            double tic = scale.tics[j];
            g_autofree char *label = scale_format(unit, tic);
            g_assert_true(tic >= scale.min && tic <= scale.max);
            g_assert_cmpfloat(scale_fraction(&scale, tic) * ems - text_ems(label) / 2, >, taken);
            taken = scale_fraction(&scale, tic) * ems + text_ems(label) / 2;
        }
    }
}

static void test_refusals(void)
{
    add_row("flood", "a", "jdk8", 1, "'workers':1");
    save_and_load("lone.json", "");
    add_work_sweep("a", "jdk8", 0);
    save_and_load("a.json", "");
    assert_command("", "plot lone.json -o . --figure burst", 2, "no figure has data");
    assert_command("", "plot a.json", 2, "-o DIR");
    assert_command("", "plot a.json -o a.json", 2, "cannot create");
    assert_command("", "plot a.json -o . --format gif", 2, "unknown format");
    assert_command("", "plot a.json -o . --size one-colum", 2, "did you mean 'one-column'");
    assert_command("", "plot a.json -o . --figure rounds,forrest", 2, "did you mean 'forest'");
    assert_command("", "plot a.json -o . --figure ''", 2, "--figure needs a name");
    assert_command("", "plot a.json -o . --pool b", 2, "unknown pool 'b'");
    assert_command("", "plot a.json -o . --baseline b", 2, "unknown baseline 'b'");
    assert_command("PATH=/nonexistent", "plot a.json -o .", 2, "gnuplot-nox");
    g_assert_true(g_file_test("efficiency.gp", G_FILE_TEST_EXISTS));
}

static void test_labels_stay_text(void)
{
    if (lacks_gnuplot())
        return;
    add_work_sweep("`echo x`_1^2 @a 5%\\\"7\\nEOD", "jdk8", 0);
    save_and_load("a.json", "");
    assert_command("", "plot a.json -o . --figure efficiency --format PNG", 0, "efficiency.png");
    assert_command("", "plot a.json -o . --figure efficiency --format pdf", 0, "efficiency.pdf");
    assert_command("", "plot a.json -o .", 0, "efficiency.svg");
    g_assert_cmpint(g_remove("efficiency.svg"), ==, 0);
    g_assert_true(g_spawn_command_line_sync("gnuplot -d efficiency.gp", NULL, NULL, NULL, NULL));
    g_autofree char *image = NULL;
    g_assert_true(g_file_get_contents("efficiency.svg", &image, NULL, NULL));
    g_assert_nonnull(strstr(image, "`echo x`_1^2 @a 5%\"7 EOD"));
}

int main(int argc, char **argv)
{
    static const struct test tests[] = {
        {"/figures/grouping", test_grouping},
        {"/figures/longest-sweep-leads", test_longest_sweep_leads},
        {"/figures/efficiency-and-creation", test_efficiency_and_creation},
        {"/figures/path-in-subtitle", test_path_in_subtitle},
        {"/figures/oversubscribed-points", test_oversubscribed_points},
        {"/figures/unknown-workload", test_unknown_workload},
        {"/figures/gaps-share-a-note", test_gaps_share_a_note},
        {"/figures/no-crossover-by-rejecting", test_no_crossover_by_rejecting},
        {"/figures/chosen-metric", test_chosen_metric},
        {"/figures/burst", test_burst},
        {"/figures/percentiles-stop", test_percentiles_stop},
        {"/figures/styles", test_styles},
        {"/figures/twelve-markers", test_twelve_markers},
        {"/figures/many-pools-get-a-plot-each", test_many_pools_get_a_plot_each},
        {"/figures/ideal-queue", test_ideal_queue},
        {"/figures/choices", test_choices},
        {"/figures/tics", test_tics},
        {"/figures/refusals", test_refusals},
        {"/figures/labels-stay-text", test_labels_stay_text},
    };
    return run_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
