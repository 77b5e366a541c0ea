/* Files that each release wrote, beside what its own `compare --format json` gave. */
#include "results/file/reader.h"
#include "results/file/values.h"

/* Returns how many numbers it compared. */
static int check_numbers(json_object *then, json_object *now, const char *key)
{
    int count = 0;
    if (json_object_is_type(then, json_type_object)) {
        json_object_iter field;
        json_object_object_foreachC(then, field)
        {
            /* A forecast and the choice of topics are no part of what the file holds. */
            if (!g_str_equal(field.key, "more_rounds") && !g_str_equal(field.key, "ranking"))
                count +=
                    check_numbers(field.val, json_object_object_get(now, field.key), field.key);
        }
    } else if (json_object_is_type(then, json_type_array)) {
        for (size_t i = 0; i < json_count(then); i++)
            count +=
                check_numbers(json_object_array_get_idx(then, i),
                              i < json_count(now) ? json_object_array_get_idx(now, i) : NULL, key);
    } else if (!isnan(field_as_number(then))) {
        if (!(fabs(field_as_number(now) - field_as_number(then)) <=
              1e-9 * fabs(field_as_number(then))))
            g_error("%s was %g, and is now %g", key, field_as_number(then), field_as_number(now));
        count++;
    }
    return count;
}

static void test_same_figures(const void *name)
{
    g_autofree char *path = g_build_filename(STORED, name, NULL);
    g_autofree char *expected_path = g_strconcat(path, ".compared", NULL);
    g_autofree char *output = NULL;
    g_assert_true(g_spawn_sync(NULL, (char *[]){PROGRAM, "compare", "--format", "json", path, NULL},
                               NULL, 0, NULL, NULL, &output, NULL, NULL, NULL));
    g_autoptr(json_object) then = json_object_from_file(expected_path);
    g_autoptr(json_object) now = json_tokener_parse(output);
    g_assert_cmpint(check_numbers(then, now, ""), >, 10);
}

static void test_case_is_derived(void)
{
    struct result_set *set = result_set_load(STORED "/finished.json", NULL);
    const struct result_case *open = set->cases->pdata[0];
    g_assert_cmpint(set->run->format, ==, 1);
    g_assert_cmpstr(open->id.workload, ==, "open");
    g_assert_cmpstr(facts_text(&open->id.assignments, "rate"), ==, "5000");
    g_assert_cmpstr(facts_text(&open->id.assignments, "work"), ==, "exp(5us)");
    g_assert_true(open->traits.paced && open->traits.topic == TOPIC_LATENCY);
    result_set_free(set);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/stored/file", "finished.json", test_same_figures);
    g_test_add_data_func("/stored/journal", "unfinished.json.journal", test_same_figures);
    g_test_add_data_func("/stored/2/file", "format-2.json", test_same_figures);
    g_test_add_data_func("/stored/2/journal", "format-2-unfinished.json.journal",
                         test_same_figures);
    g_test_add_data_func("/stored/3/file", "format-3.json", test_same_figures);
    g_test_add_data_func("/stored/3/journal", "format-3-unfinished.json.journal",
                         test_same_figures);
    g_test_add_func("/stored/case", test_case_is_derived);
    return g_test_run();
}
