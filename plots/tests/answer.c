/* The figures that rank pools, and the sentences that say what a figure shows. */
#include "plots/tests/made_up.h"

static void add_rounds(const char *name, const char *pool, double time, const char *more)
{
    for (int round = 0; round < 15; round++)
        add_row(name, pool, pool, time, more);
}

/* Checks the finding and a part of the data of the figure's one chart, and that it can be drawn. */
static void assert_figure(const char *figure, const char *finding, const char *data)
{
    g_autoptr(GPtrArray) charts = charts_of(figure, 1);
    const struct chart *chart = chart_at(charts, 0);
    assert_holds(chart->finding ? chart->finding : "", finding);
    g_autoptr(GString) csv = g_string_new(NULL);
    chart->form->write_csv(csv, chart);
    assert_holds(csv->str, data);
    g_autofree char *command =
        g_strconcat("plot a.json -o . --size one-column --figure ", figure, NULL);
    if (!lacks_gnuplot())
        assert_command("", command, 0, ".svg");
}

/* A plan for the cases NAME/KEY=1 and NAME/KEY=2. */
static void plan_sweep(const char *name, const char *key, const char *traits)
{
    g_string_assign(context, "'plan':[");
    for (int value = 1; value <= 2; value++)
        g_string_append_printf(context,
                               "{'case':'%s/%s=%d','workload':'%s','pools':['inline','a'],"
                               "'specs':['inline','a'],'rounds':15,'assignments':{'%s':'%d'},"
                               "'traits':{%s}}%s",
                               name, key, value, name, key, value, traits, value == 1 ? "," : "],");
}

/* "quick" wins the one case that it finishes. */
static void test_ranking(void)
{
    static const char *const sizes[] = {"'workers':1", "'workers':2"};
    static const char *const cases[] = {"flood/workers=1", "flood/workers=2"};
    for (int i = 0; i < 2; i++) {
        add_rounds(cases[i], "a", 100, sizes[i]);
        add_rounds(cases[i], "b", 100, sizes[i]);
        add_rounds(cases[i], "c", 300, sizes[i]);
    }
    add_rounds(cases[0], "quick", 50, sizes[0]);
    g_string_assign(failures, "{'name':'flood/workers=2/quick','case':'flood/workers=2',"
                              "'workload':'flood','pool':'quick','status':'hang','reason':'late'}");
    save_and_load("a.json", "");
    assert_figure("ranking", "In overhead, a and b tie for the lead",
                  "overhead,b,1,rank,,count,1,,,\n"
                  "overhead,c,1,ratio,,ratio,3,3,3,3.0×\n"
                  "overhead,c,1,rank,,count,3,,,\n");
    assert_figure(
        "throughput-workers",
        "With 1 worker, quick leads, and the others take 2.0 to 6.0 times as long. With 2 "
        "workers, a and b tie for the lead, and c takes 3.0 times as long.",
        "quick,1,median");
}

static void test_latency_against_cpu(void)
{
    static const struct {
        const char *pool;
        int latency, cpu;
    } pools[] = {{"spins", 10, 900}, {"sleeps", 40, 100}, {"poor", 80, 200}};
    for (size_t i = 0; i < G_N_ELEMENTS(pools); i++) {
        g_autofree char *more =
            g_strdup_printf("'latency_p50_ns':%d,'latency_p99_ns':%d,'cpu_time_per_task_ns':%d,"
                            "'peak_rss_bytes':4096",
                            pools[i].latency, 2 * pools[i].latency, pools[i].cpu);
        add_rounds("open", pools[i].pool, pools[i].latency, more);
    }
    save_and_load("a.json", "");
    assert_figure("latency-cpu", "In cost, sleeps leads, and the others use 2.0 to 9.0 times",
                  "CPU per task,poor,1,median,,ns,200,");
}

static void test_speed_up(void)
{
    plan_sweep("forkjoin", "workers", "'topic':'fork-join'");
    add_rounds("forkjoin/workers=1", "inline", 100, "'workers':1");
    add_rounds("forkjoin/workers=1", "a", 200, "'workers':1");
    add_rounds("forkjoin/workers=2", "inline", 120, "'workers':2");
    add_rounds("forkjoin/workers=2", "a", 80, "'workers':2");
    save_and_load("a.json", "");
    assert_figure("speed-up", "",
                  "a,1,median,Workers,count,1,Speed-up over inline,ratio,0.5,0.5,0.5\n"
                  "a,1,median,Workers,count,2,Speed-up over inline,ratio,1.5,1.5,1.5\n");
}

static void test_working_set(void)
{
    plan_sweep("novel", "memory", "'topic':'latency'");
    add_rounds("novel/memory=1", "a", 200, "'params':{'memory':1}");
    add_rounds("novel/memory=2", "a", 300, "'params':{'memory':2}");
    save_and_load("a.json", "");
    assert_figure("working-set", "", "Working set,bytes,2,Time per task,ns,300,");
}

static void test_queue_memory(void)
{
    plan_sweep("novel", "tasks", "'topic':'memory'");
    add_rounds("novel/tasks=1", "a", 200, "'queued_task_bytes':32");
    save_and_load("a.json", "");
    assert_figure("queue-memory", "", "Time per task,a,1,median,,ns,200,200,200,200 ns");
}

int main(int argc, char **argv)
{
    static const struct test tests[] = {
        {"/answer/ranking", test_ranking},
        {"/answer/latency-against-cpu", test_latency_against_cpu},
        {"/answer/speed-up", test_speed_up},
        {"/answer/working-set", test_working_set},
        {"/answer/queue-memory", test_queue_memory},
    };
    return run_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
