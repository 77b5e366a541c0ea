#include "results/base/suggest.h"
#include "results/base/text.h"
#include "results/base/units.h"
#include "results/base/wrap.h"

#include <stdbool.h>
#include <string.h>

static void test_lines_fit_and_keep_words(void)
{
    static const char *const pieces[] = {"a", "b", "é", "池", " "};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 500; i++) {
        g_autoptr(GString) text = g_string_new("a");
        for (int j = 0; j < 40; j++)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        int room = g_rand_int_range(random, 2, 30);
        const char *end = wrap_line_end(text->str, room, text_character_width, " ");
        g_autofree char *line = g_strndup(text->str, end - text->str);
        g_assert_true(*line && g_utf8_validate(line, -1, NULL));
        g_assert_cmpint(text_width(line), <=, room);
        bool splits_a_word = *end && *end != ' ' && end[-1] != ' ';
        g_assert_false(splits_a_word && strchr(line, ' '));
    }
}

static void test_duration_spellings(void)
{
    g_assert_cmpint(units_find_duration("µs")->ns, ==, 1000);
    g_assert_cmpstr(units_find_duration("MSec")->name, ==, "ms");
    g_assert_cmpint(units_find_duration("m")->ns, ==, 60 * units_find_duration("s")->ns);
    g_assert_null(units_find_duration(""));
    g_assert_null(units_find_duration("days"));
}

static void test_suggestions(void)
{
    static const char *const choices[] = {"text", "json", NULL};
    g_assert_cmpint(suggest_choice("format", "JSON", choices, NULL), ==, 1);
    g_autoptr(GError) near = NULL;
    g_assert_cmpint(suggest_choice("format", "jsno", choices, &near), ==, -1);
    g_assert_nonnull(strstr(near->message, "did you mean 'json'?"));
    g_autoptr(GError) far = NULL;
    g_assert_cmpint(suggest_choice("format", "yaml", choices, &far), ==, -1);
    g_assert_cmpstr(far->message, ==, "unknown format 'yaml'; choose from: text, json");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/base/wrap", test_lines_fit_and_keep_words);
    g_test_add_func("/base/durations", test_duration_spellings);
    g_test_add_func("/base/suggestions", test_suggestions);
    return g_test_run();
}
