/* On random made-up results, every output gives each pair of pools the same verdict. */
#include "plots/report/report.h"
#include "plots/tests/made_up.h"
#include "results/file/values.h"
#include "results/print/compare.h"

#include <stdlib.h>

enum { FILES = 60, MOST_POOLS = 5 };
static const char *const labels[MOST_POOLS] = {"p0", "p1", "p2", "p3", "p4"};

/* Makes a file on which two ways of computing a verdict would be likely to disagree. The pools'
 * times lie near the margin, and some are noisy. They stop after different numbers of rounds, and
 * their speed can change between the early and the late rounds. */
static int make_file(GRand *random)
{
    static const double times[] = {100, 100, 102, 104.8, 105.2, 108, 150};
    static const double noises[] = {0.001, 0.01, 0.03, 0.3};
    int pools = g_rand_int_range(random, 2, MOST_POOLS + 1);
    for (int i = 0; i < pools; i++) {
        double time = times[g_rand_int_range(random, 0, G_N_ELEMENTS(times))];
        double noise = noises[g_rand_int_range(random, 0, G_N_ELEMENTS(noises))];
        double later = g_rand_boolean(random) ? 1 : g_rand_double_range(random, 0.9, 1.1);
        int rounds = g_rand_boolean(random) ? 12 : 60;
        const char *more = g_rand_int_range(random, 0, 12)
                               ? "'tasks_submitted':100"
                               : "'tasks_submitted':100,'tasks_rejected':30";
        for (int round = 0; round < rounds; round++)
            add_row("flood", labels[i], "jdk8",
                    time * (round < 12 ? 1 : later) *
                        exp(noise * g_rand_double_range(random, -1, 1)),
                    more);
    }
    save_and_load("a.json", "");
    return pools;
}

static char *print(void (*printer)(const struct answer *, FILE *), const struct answer *answer)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    printer(answer, out);
    fclose(out);
    return text;
}

/* Returns the text of the pattern's first group. Fails the test if the pattern does not match. */
G_GNUC_PRINTF(2, 3) static char *find(const char *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *pattern = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text, G_REGEX_MULTILINE, 0);
    if (g_strv_length(parts) < 2)
        g_error("no '%s' in:\n%s", pattern, text);
    return g_strdup(parts[1]);
}

/* Checks that `words`, as printed in a table, mean `verdict`. Frees `words`. */
static void assert_verdict(char *words, const char *verdict)
{
    const char *meaning = g_str_equal(words, "tie")       ? "equivalent"
                          : g_str_equal(words, "at most") ? "inconclusive"
                                                          : words;
    g_assert_cmpstr(meaning, ==, verdict);
    g_free(words);
}

#define WORDS "(better|worse|tie|equivalent|at most|inconclusive)"

static char *figure_data(const struct source *source, const char *name)
{
    size_t i = 0;
    while (!g_str_equal(figures[i]->name, name))
        i++;
    g_autoptr(GPtrArray) charts = figure_charts_from(figures[i], source);
    GString *csv = g_string_new(NULL);
    for (guint j = 0; j < charts->len; j++)
        chart_at(charts, j)->form->write_csv(csv, chart_at(charts, j));
    return g_string_free(csv, FALSE);
}

struct verdicts {
    const char *of[MOST_POOLS][MOST_POOLS]; /* A pool against a baseline. Interned. */
    int rank[MOST_POOLS];                   /* 0 for a pool that is not ranked. */
    char mark[MOST_POOLS];
};

static void read_ranking(json_object *json, struct verdicts *verdicts)
{
    json_object *ranking = json_object_object_get(json, "ranking");
    double ratio = 0;
    for (size_t i = 0, rank = 0; i < json_count(ranking); i++) {
        json_object *entry = json_object_array_get_idx(ranking, i);
        if (!g_str_equal(field_text(entry, "topic"), "overhead"))
            continue;
        g_assert_cmpfloat(field_number(entry, "ratio"), >=, ratio);
        g_assert_cmpfloat(field_number(entry, "rank"), >=, (double)rank);
        ratio = field_number(entry, "ratio");
        rank = (size_t)field_number(entry, "rank");
        verdicts->rank[field_text(entry, "pool")[1] - '0'] = (int)rank;
    }
}

/* Checks that the terminal, the report and the ranking figure mark the same pools as best. */
static void read_marks(const struct source *source, const char *text, const char *html, int pools,
                       struct verdicts *verdicts)
{
    g_autofree char *figure = figure_data(source, "ranking");
    int ranked = 0;
    for (int i = 0; i < pools; i++)
        ranked += verdicts->rank[i] > 0;
    for (int i = 0; i < pools; i++) {
        g_autofree char *mark = find(
            text,
            "^  empty tasks(?: +\\(?[\\d.]+ ns\\)?(?: [*?])?){%d} +\\(?[\\d.]+ ns\\)? ?([*?]?)", i);
        g_autofree char *class =
            find(html, "row>empty tasks</th>(?:<td[^<]*</td>){%d}<td class=\"(\\w*)\"", i);
        g_assert_cmpstr(class, ==, *mark == '*' ? "best" : *mark ? "undecided" : "");
        verdicts->mark[i] = *mark;
        if (verdicts->rank[i] && ranked > 1) {
            g_autofree char *remark = find(figure, "^overhead,p%d,1,ratio,.*(best|\\?|×)$", i);
            g_assert_cmpstr(remark, ==, *mark == '*' ? "best" : *mark ? "?" : "×");
        }
    }
}

static void check_baseline(const GPtrArray *sets, int baseline, int pools,
                           struct verdicts *verdicts)
{
    struct source *source = source_new(sets, labels[baseline], NULL);
    const struct answer *answer = source_answer(source, 0);
    g_autofree char *printed = print(compare_print_json, answer);
    g_autofree char *text = print(compare_print_text, answer);
    g_autofree char *markdown = print(compare_print_markdown, answer);
    g_autofree char *latex = print(compare_print_latex, answer);
    g_autofree char *csv = print(compare_print_csv, answer);
    g_autofree char *forest = figure_data(source, "forest");
    g_autoptr(GError) no_gnuplot = NULL;
    g_autofree char *html = report_write(source, "Title", &no_gnuplot);
    g_autoptr(json_object) json = json_tokener_parse(printed);
    json_object *records = json_object_object_get(json, "comparisons");
    g_assert_cmpuint(json_count(records), ==, (size_t)pools - 1);
    for (size_t i = 0; i < json_count(records); i++) {
        json_object *record = json_object_array_get_idx(records, i);
        const char *pool = field_text(record, "candidate"),
                   *verdict = field_text(record, "verdict");
        verdicts->of[pool[1] - '0'][baseline] = g_intern_string(verdict);
        assert_verdict(find(text, "^  %s +\\d+ [^\\n]*?\\s+" WORDS, pool), verdict);
        assert_verdict(find(markdown, "^\\| %s \\| \\d+ \\|.*?" WORDS, pool), verdict);
        assert_verdict(find(latex, "^%s & \\d+ &.*?" WORDS, pool), verdict);
        assert_verdict(find(html, "row>%s</th><td class=\"\">\\d+<.*?\">" WORDS, pool), verdict);
        assert_verdict(find(csv, ",p%d,%s,.*?" WORDS, baseline, pool), verdict);
        assert_verdict(find(forest, ",%s,1,ratio,.*?" WORDS, pool), verdict);
        g_autofree char *win = g_strdup_printf("%s is %s than p%d", pool, verdict, baseline);
        bool differs = g_str_equal(verdict, "better") || g_str_equal(verdict, "worse");
        g_assert_cmpint(strstr(printed, win) != NULL, ==, differs);
    }
    struct verdicts seen = {0};
    read_ranking(json, &seen);
    read_marks(source, text, html, pools, &seen);
    if (baseline > 0) {
        g_assert_cmpmem(seen.rank, sizeof seen.rank, verdicts->rank, sizeof seen.rank);
        g_assert_cmpmem(seen.mark, sizeof seen.mark, verdicts->mark, sizeof seen.mark);
    }
    memcpy(verdicts->rank, seen.rank, sizeof seen.rank);
    memcpy(verdicts->mark, seen.mark, sizeof seen.mark);
    source_free(source);
}

static void check_pairs(const struct verdicts *verdicts, int pools, GHashTable *kinds)
{
    for (int i = 0; i < pools; i++) {
        bool beaten = false, has_rival = false;
        for (int j = 0; j < pools; j++) {
            if (i == j)
                continue;
            const char *verdict = verdicts->of[i][j];
            bool worse = g_str_equal(verdict, "worse");
            g_hash_table_add(kinds, (char *)verdict);
            g_assert_cmpstr(verdicts->of[j][i], ==,
                            worse                            ? "better"
                            : g_str_equal(verdict, "better") ? "worse"
                                                             : verdict);
            if (!verdicts->rank[i] || !verdicts->rank[j])
                continue;
            has_rival = true;
            beaten |= worse;
            if (worse)
                g_assert_cmpint(verdicts->rank[i], >, verdicts->rank[j]);
            if (verdicts->mark[i] == '*' && verdicts->mark[j] == '*')
                g_assert_cmpstr(verdict, ==, "equivalent");
        }
        if (has_rival)
            g_assert_cmpint(verdicts->mark[i] == '\0', ==, beaten);
    }
}

static void test_one_verdict(void)
{
    g_setenv("PATH", "/nonexistent", TRUE); /* The report's tables need no gnuplot. */
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GHashTable) kinds = g_hash_table_new(g_str_hash, g_str_equal);
    for (int file = 0; file < (g_test_thorough() ? 50 * FILES : FILES); file++) {
        int pools = make_file(random);
        g_autoptr(GPtrArray) sets = source_load_sets((char *[]){"a.json", NULL}, NULL);
        struct verdicts verdicts = {0};
        for (int baseline = 0; baseline < pools; baseline++)
            check_baseline(sets, baseline, pools, &verdicts);
        check_pairs(&verdicts, pools, kinds);
    }
    g_assert_cmpuint(g_hash_table_size(kinds), ==, 4);
}

int main(int argc, char **argv)
{
    static const struct test tests[] = {{"/agreement/one-verdict", test_one_verdict}};
    return run_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
