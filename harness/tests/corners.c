/* What the program says about the cases of the corners suite: its errors, hangs and topics. */
#include "harness/tests/program.h"

static void test_bad_input(void)
{
    static const char *const cases[][2] = {
        {"pingpong:lead-in=1ms", "background=1ms"},
        {"pingpong:background=1ms,memory=1k", "leave out memory"},
        {"forkjoin:kernel=tree,n=25", "from 1 to 24"},
        {"forkjoin:kernel=tree,n=20,memory=1m", "lower n or memory"},
        {"forkjoin:kernel=sort,repeat=2", "leave repeat out"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *arguments = g_strconcat("run --dry-run --workload ", cases[i][0], NULL);
        program_expect(arguments, 2, cases[i][1]);
    }
}

static void test_hangs(void)
{
    static const char *const cases[][2] = {
        {"--pool jdk8:workers=1 --workload futures:nested=yes", "deadlock: 1 task waited"},
        {"--pool jdk8:workers=1,queue=lifo --workload pingpong:background=100us", "starvation"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *arguments = g_strconcat(cases[i][0], " --rounds 1 --time 20ms", NULL);
        g_autoptr(json_object) results = program_results("", arguments, 1);
        json_object *failure = element_of(results, "failures", 0);
        g_assert_cmpstr(field_text(failure, "status"), ==, "hang");
        assert_contains(field_text(failure, "reason"), cases[i][1]);
    }
}

static void test_topics_of_trees(void)
{
    static const char *const cases[][2] = {{"0", "\"join\""}, {"1us", "\"fork-join\""}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *arguments =
            g_strconcat("--pool steal:workers=1 --pool steal:workers=2 --rounds 1 --time 1ms "
                        "--workload forkjoin:kernel=tree,n=2,repeat=8,work=",
                        cases[i][0], NULL);
        json_object_put(program_results("", arguments, 0));
        program_expect("compare out.json --format json", 0, cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/bad-input", test_bad_input);
    g_test_add_func("/hangs", test_hangs);
    g_test_add_func("/topics-of-trees", test_topics_of_trees);
    return program_run_tests();
}
