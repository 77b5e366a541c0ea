/* The report, and the figures that show a comparison. */
#include "plots/report/parts.h"
#include "plots/tests/made_up.h"

#include <glib/gstdio.h>
#include <string.h>

#define LABEL_IN_JSON "a_b \\\"c\\\" <d> 100% $(e)"
#define LABEL_IN_HTML "a_b &quot;c&quot; &lt;d&gt; 100% $(e)"
#define NO_GNUPLOT "PATH=/nonexistent"

enum { ROUNDS = 12 };

static void add_rounds(const char *name, const char *pool, double time, double step)
{
    for (int round = 0; round < ROUNDS; round++)
        add_row(name, pool, "jdk8", time + step * round,
                time > 100 ? "'context_switches_voluntary':80" : "'context_switches_voluntary':0");
}

/* Against "base": one pool twice as slow, one tied, one with two humps, one that hung, and one that
 * could not take part. */
static void save_contest(const char *path, double time)
{
    add_rounds("flood", "base", time, 0);
    add_rounds("flood", "slow", 2 * time, time / 50);
    add_rounds("flood", "same", time, 0);
    for (int round = 0; round < ROUNDS; round++)
        add_row("flood", "torn", "jdk8", round % 2 ? time / 2 : time * 2, "'workers':1");
    add_row("flood", "stuck", "jdk8", 1, "'workers':1");
    g_string_assign(failures, "{'name':'flood/stuck','case':'flood','workload':'flood',"
                              "'pool':'stuck','status':'hang','reason':'late'},"
                              "{'name':'flood/unfit','case':'flood','workload':'flood',"
                              "'pool':'unfit','status':'unsupported','reason':'no queue'}");
    save_and_load(path, "");
}

static void test_forest_and_rounds(void)
{
    save_contest("a.json", 100);
    assert_command("", "compare a.json", 0, "2.11x    2.00 - 2.22  worse");
    assert_command(NO_GNUPLOT, "plot a.json -o .", 2, "forest.gp");
    g_autofree char *forest = read_file("forest.csv");
    assert_holds(forest, "against base,slow,1,ratio,,ratio,2.1099763,2,2.22,\"2.11x, worse\"\n");
    assert_holds(forest, ",stuck,1,ratio,,ratio,,,,FAILED\n");
    g_assert_true(g_str_has_prefix(forest, "group,series,file,statistic,round,unit,value,"));
    g_autofree char *rounds = read_file("rounds.csv");
    assert_holds(rounds, ",torn,1,median,,ns,125,50,200,\"125 ns, two humps\"\n");
    assert_holds(rounds, ",slow,1,round,11,ns,222,,,\n");
    g_assert_null(strstr(rounds, ",stuck,1,round"));
    g_autofree char *causes = read_file("causes.csv");
    assert_holds(causes, "Sleeps per task,slow,1,median,,count,2,,,2\n");

    /* The pools that are not shown still share the risk, so the interval stays as it was. */
    assert_command(NO_GNUPLOT, "plot a.json -o . --pool slow", 2, "forest.gp");
    g_autofree char *chosen = read_file("forest.csv");
    assert_holds(chosen, "2.1099763,2,2.22");
    g_assert_null(strstr(chosen, "same"));
    assert_command(NO_GNUPLOT, "plot a.json -o . --baseline SLOW", 2, "forest.gp");
    g_autofree char *turned = read_file("forest.csv");
    assert_holds(turned, "against slow,base,1,ratio,,ratio,0.47");
}

static void test_heat_map(void)
{
    static const char *const cases[] = {
        "trace/file=a/b.csv/max=2/speed=1", "trace/file=a/b.csv/max=2/speed=4",
        "trace/file=a/b.csv/max=8/speed=1", "trace/file=a/b.csv/max=8/speed=4",
        "flood/work=0/workers=1",           "flood/work=1us/workers=2"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        add_row(cases[i], "a", "jdk8", 10.0 * (double)(i + 1), "'workers':1");
    save_and_load("a.json", "");
    g_autoptr(GPtrArray) charts = charts_of("heat-map", 1);
    const struct chart *chart = chart_at(charts, 0);
    g_assert_cmpstr(chart->exact, ==, "trace: file=a/b.csv");
    g_autoptr(GString) csv = g_string_new(NULL);
    chart->form->write_csv(csv, chart);
    g_assert_true(g_str_has_prefix(csv->str, "series,file,row_key,row,column_key,column,"));
    assert_holds(csv->str, "a,1,max,2,speed,4,real_time,ns,20,");
    assert_holds(csv->str, "a,1,max,8,speed,1,real_time,ns,30,");
}

static void test_without_gnuplot(void)
{
    g_string_assign(context, "'seed':'7','command':'poolbench run -o a.json --force --rounds 12',"
                             "'warnings':[{'kind':'load','message':'It was <busy>.'}],");
    save_contest("a.json", 100);
    assert_command(NO_GNUPLOT, "report a.json -o .", 0, "figures are missing");
    g_autofree char *html = read_file("index.html");
    static const char *const in_order[] = {
        "1 <a href=#failures>result is missing</a> because a pool failed",
        "Figures are missing: gnuplot is not installed",
        "<td class=\"undecided\">100 ns ?</td><td class=\"\">211 ns</td>",
        "<td class=\"failed\">FAILED</td>",
        "Which pool? base, same or torn.",
        "<section id=throughput>",
        "On empty tasks, slow takes 2.1 times as long as base",
        "<section id=why>",
        "slow goes to sleep 2.0 times per task, and base never",
        "<section id=numbers>",
        ">2.11x</td><td class=\"\">2.00 - 2.22</td>",
        "two humps, at 50.0 ns and 200 ns",
        "stuck on flood: FAILED (hang): late",
        "<section id=unsupported>",
        "unfit on flood: unsupported: no queue",
        "It was &lt;busy&gt;.",
        "<section id=machine>",
        "<section id=method>",
        "<pre>poolbench run --rounds 12 --seed 7</pre>"};
    const char *rest = html;
    for (size_t i = 0; i < G_N_ELEMENTS(in_order); i++) {
        assert_holds(rest, in_order[i]);
        rest = strstr(rest, in_order[i]);
    }
    g_assert_null(strstr(html, "<img"));
    g_assert_null(strstr(html, "id=latency"));
}

static void test_chosen_pools(void)
{
    save_contest("a.json", 100);
    assert_command(NO_GNUPLOT, "report a.json -o . --pool slow,Same", 0, "index.html");
    g_autofree char *html = read_file("index.html");
    assert_holds(html, "<th></th><th scope=col class=\"\">slow</th>"
                       "<th scope=col class=\"\">same</th></tr>");
    g_assert_null(strstr(html, "<th scope=row>torn"));
    assert_command("", "report a.json -o . --pool slow,sane", 2, "did you mean 'same'");
}

static void test_side_by_side(void)
{
    save_contest("a.json", 100);
    g_string_assign(context, "'version':'9.9',");
    save_contest("b.json", 300);
    assert_command(NO_GNUPLOT, "report a.json b.json -o .", 0, "index.html");
    g_autofree char *html = read_file("index.html");
    assert_holds(strstr(html, "[1] a.json"), ">100 ns ?</td>");
    assert_holds(strstr(html, "[2] b.json"), ">300 ns ?</td><td class=\"\">633 ns</td>");
    assert_holds(html, "poolbench version: (not recorded) -&gt; 9.9");
}

static void test_label_stays_text(void)
{
    if (lacks_gnuplot())
        return;
    static const char *const cases[] = {"flood/max=1/size=1", "flood/max=1/size=2",
                                        "flood/max=2/size=1", "flood/max=2/size=2"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        add_rounds(cases[i], "base", 100, 0);
        add_rounds(cases[i], LABEL_IN_JSON, 200, 1);
    }
    save_and_load("a.json", "");
    assert_command("", "report a.json -o . --title '<script>'", 0, "index.html");
    g_autofree char *html = read_file("index.html");
    assert_holds(html, "<th scope=row>" LABEL_IN_HTML "</th>");
    g_assert_null(strstr(html, "<d>"));
    g_assert_null(strstr(html, "<script"));
    g_auto(GStrv) images = g_strsplit(html, "src=\"data:image/svg+xml,", -1);
    /* The ranking, the heat map, the forest, the rounds and the causes, each in two widths. */
    g_assert_cmpuint(g_strv_length(images), ==, 1 + 10);
    for (GStrv image = images + 1; *image; image++) {
        g_autofree char *svg = g_uri_unescape_segment(*image, strchr(*image, '"'), NULL);
        assert_holds(svg, "a_b \"c\" &lt;d> 100%");
        g_autoptr(GMarkupParseContext) parser =
            g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
        g_assert_true(g_markup_parse_context_parse(parser, svg, -1, NULL) &&
                      g_markup_parse_context_end_parse(parser, NULL));
    }
}

static void test_packing_spares_labels(void)
{
    g_autofree char *uri = svg_to_uri(
        "<g a=\"1.00\">\n</g>\n<g b=\"2.00\" >\n\t<text>c=\"3.00\"  (4,  5) ></text></g>");
    g_autofree char *svg = g_uri_unescape_string(uri, NULL);
    g_assert_cmpstr(svg, ==,
                    "data:image/svg+xml,\n<g b='2'><text>c=\"3.00\"  (4,  5) ></text></g>");
}

static void test_broken_gnuplot(void)
{
    save_contest("a.json", 100);
    g_assert_true(g_file_set_contents("gnuplot", "#!/bin/sh\necho no svg >&2\nexit 1\n", -1, NULL));
    g_assert_cmpint(g_chmod("gnuplot", 0700), ==, 0);
    assert_command("PATH=.", "report a.json -o .", 2, "no svg");
    g_autofree char *html = read_file("index.html");
    assert_holds(html, "Figures are missing: gnuplot could not draw");
}

static void test_refusals(void)
{
    save_contest("a.json", 100);
    assert_command("", "report -o .", 2, "no result file given");
    assert_command("", "report a.json", 2, "-o DIR");
    assert_command("", "report a.json -o a.json", 2, "cannot create");
    assert_command("", "report a.json absent.json -o .", 2, "absent.json");
    assert_command("", "report a.json -o . --baseline bass", 2, "did you mean 'base'");
    g_assert_false(g_file_test("index.html", G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv)
{
    static const struct test tests[] = {
        {"/report/forest-and-rounds", test_forest_and_rounds},
        {"/report/heat-map", test_heat_map},
        {"/report/without-gnuplot", test_without_gnuplot},
        {"/report/chosen-pools", test_chosen_pools},
        {"/report/side-by-side", test_side_by_side},
        {"/report/label-stays-text", test_label_stays_text},
        {"/report/packing-spares-labels", test_packing_spares_labels},
        {"/report/broken-gnuplot", test_broken_gnuplot},
        {"/report/refusals", test_refusals},
    };
    return run_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
