/* Files with a known meaning, and files that must be refused. */
#include "results/base/error.h"
#include "workloads/traces/input.h"
#include "workloads/traces/tests/fixture.h"

#define JMETER "timeStamp,elapsed,label,responseMessage,threadName,IdleTime\n"
#define WEB "timeStamp,elapsed,label,threadName,URL,Latency\n"
#define TOTAL "\"Number of samples in transaction : 2, number of failing samples : 0\""

struct example {
    const char *text;
    const char *tasks; /* "ARRIVAL/WORK/SLEEP ...", in the unit that the test gives. */
    const char *understood;
};

static void check_examples(const struct example *examples, size_t count, int64_t unit_ns)
{
    for (const struct example *example = examples; example < examples + count; example++) {
        g_autoptr(TraceFile) trace = read_good(example->text);
        assert_tasks(trace, example->tasks, unit_ns);
        assert_contains(trace->understood, example->understood);
    }
}

static void test_columns(void)
{
    const struct example examples[] = {
        {"arrival_ms,work_us,sleep_s\n1,2,0.003\n", "0/2/3000", "work from 'work_us' in us"},
        {"sleep,arrival\n1ms,5 µs\n0,1min\n", "0/0/1000 59999995/0/0", "no work column"},
        {"arrival_ms,work_ms\n0,2s\n", "0/2000000/0", "in ms or the cell's own unit"},
        {"ArrivalTime [mS],Work (µs),worker\n1,1,a\n2,1,b", "0/1/0 1000/1/0", "ignored: 'worker'"},
        {"# arrival_us,work_us\n# night\n0,1\n", "0/1/0", "in us"},
        {"Arrivals\n\narrival_us\n3\narrival_us\n5\n", "0/0/0 2/0/0", "no sleep column"},
        {"kind,arrival_us\narrival,1\narrival,3\n", "0/0/0 2/0/0", "ignored: 'kind'"},
        {"arrival_us,work_us,sleep_us\n0,,1\n1,2\n", "0/0/1 1/2/0", "empty cells read as 0: 2"},
        {"arrival_s;work_ms\n1,250;2,500\n", "0/2500/0", "decimal commas"},
        {"arrival_s;work_ms\n0.5;2.500\n", "0/2500/0", "in s"},
        {"arrival_s,work_s\n-1e-3,2.5E-05\n0,0\n", "0/25/0 1000/0/0", "in s"},
        {"arrival,work\n9:59:59.5,00:00:01\n10:00:00,0\n", "0/1000000/0 500000/0/0", "time of day"},
        {"arrival_us,work_us\n0,9\n0,1\n1,5\n", "0/9/0 0/1/0 1/5/0", "in us"},
        {"arrival_us,work_us\n1,5\n0,1\n0,9\n", "0/9/0 0/1/0 1/5/0", "in us"},
        {"arrival_us,\x1b[2J\n0,1\n", "0/0/0", "ignored: '\\x1b[2J'"},
    };
    check_examples(examples, G_N_ELEMENTS(examples), 1000);
}

static void test_precision(void)
{
    const struct example examples[] = {
        {"arrival_ns\n1709285400000000001\n1709285400000000004\n", "0/0/0 3/0/0", "in ns"},
        {"arrival_s\n1709285400.000000001\n1.7092854000000000036e9\n", "0/0/0 3/0/0", "in s"},
        {"arrival\n2024-02-29T23:59:59.999999999Z\n2024-03-01 01:00:00.000000002 +0100\n",
         "0/0/0 3/0/0", "with a zone"},
        {"arrival;work\n2024-03-01T09:30:00,5;0\n20240301T093001;0\n", "0/0/0 500000000/0/0",
         "without a zone"},
    };
    check_examples(examples, G_N_ELEMENTS(examples), 1);
}

static void test_jmeter(void)
{
    const struct example examples[] = {
        {JMETER "1700000000020,5,B,\"Bad,\nrequest\",T2,0\n1700000000000,90,A,OK,T1,0\n",
         "0/0/90 20/0/5", "sleep from elapsed"},
        {JMETER "2023/11/14 22:13:20.100,5,A,OK,T1,0\n2023/11/14 22:13:21.000,6,A,OK,T1,0\n",
         "0/0/5 900/0/6", "JMeter"},
        /* The total starts before a pause that its elapsed time leaves out. */
        {JMETER "1700000000500,10,A,OK,T1,0\n1700000000510,20,B,OK,T1,0\n"
                "1700000000000,30,Buy," TOTAL ",T1,500\n",
         "0/0/10 10/0/20", "transaction totals left out: 1"},
        {JMETER "1700000000000,10,Login,OK,T1,0\n1700000000010,30,Buy," TOTAL ",T1,0\n",
         "0/0/10 10/0/30", "requests are not listed: 1"},
        {JMETER "1700000000000,50,Home,OK,T1,0\n1700000000000,20,Home-0,OK,T1,0\n"
                "1700000000021,29,Home-1,OK,T1,0\n1700000000050,9,Home,OK,T1,0\n"
                "1700000000059,7,Home-0,OK,T1,0\n",
         "0/0/20 21/0/29 50/0/9 59/0/7", "replaced by their sub-results: 1"},
        {JMETER "1700000000100,100,A,OK,T1,0\n1700000000180,80,A,OK,T1,0\n"
                "1700000000240,60,A,OK,T1,0\n1700000000280,40,A,OK,T1,0\n",
         "0/0/100 100/0/80 180/0/60 240/0/40", "mark the samples' ends"},
        {JMETER "1700000000000,100,A,OK,T1,0\n1700000000100,80,A,OK,T1,0\n"
                "1700000000180,60,A,OK,T1,0\n1700000000240,40,A,OK,T1,0\n",
         "0/0/100 100/0/80 180/0/60 240/0/40", "from timeStamp, sleep"},
    };
    check_examples(examples, G_N_ELEMENTS(examples), 1000000);
}

static void test_repeated_hour(void)
{
#define DAY "\n2024-10-27 "
    const struct example examples[] = {
        /* The fourth row started before the change, and was written after it. */
        {"arrival" DAY "01:00:00.5" DAY "02:59:58.5" DAY "02:00:00.5" DAY "02:59:59.5" DAY
         "02:30:00.5" DAY "02:59:59.5",
         "0/0/0 7198/0/0 7199/0/0 7200/0/0 9000/0/0 10799/0/0", "went back an hour"},
        /* Two servers' logs of one hour; rows in no order; and no change comes at noon. */
        {"arrival" DAY "02:00:00.5" DAY "02:59:59.5" DAY "02:00:01.5", "0/0/0 1/0/0 3599/0/0",
         "zone"},
        {"arrival" DAY "01:00:00.5" DAY "02:59:59.5" DAY "02:00:00.5" DAY "01:00:01.5",
         "0/0/0 1/0/0 3600/0/0 7199/0/0", "zone"},
        {"arrival" DAY "10:00:00.5" DAY "11:59:59.5" DAY "11:00:00.5", "0/0/0 3600/0/0 7199/0/0",
         "zone"},
    };
    check_examples(examples, G_N_ELEMENTS(examples), 1000000000);
}

static void test_sub_results(void)
{
    const struct example examples[] = {
        /* A stylesheet, Home-1, loads more. */
        {WEB "1700000000000,100,Home,T1,/,1\n1700000000000,20,Home-0,T1,/,1\n"
             "1700000000020,80,Home-1,T1,/a,1\n1700000000020,20,Home-0,T1,/a,1\n"
             "1700000000040,30,Home-1,T1,/f,1\n1700000000070,30,Home-2,T1,/b,1\n",
         "0/0/20 20/0/20 40/0/30 70/0/30", "replaced by their sub-results: 2"},
        /* The same beside a parallel resource, and with a part that lacks its thread. */
        {WEB "1700000000000,100,Home,T1,/,1\n1700000000000,20,Home-0,T1,/,1\n"
             "1700000000020,70,Home-1,T1,/p,1\n1700000000020,80,Home-2,T1,/a,1\n"
             "1700000000020,20,Home-0,,/a,1\n1700000000040,60,Home-1,T1,/f,1\n",
         "0/0/20 20/0/70 20/0/20 40/0/60", "replaced by their sub-results: 2"},
        /* Renaming is off, and another thread's row comes between. */
        {WEB "1700000000000,100,Home,T1,/,1\n1700000000000,7,Other,T2,/o,1\n"
             "1700000000000,40,http://h/,T1,/,1\n1700000000040,60,http://h/b,T1,/b,1\n",
         "0/0/7 0/0/40 40/0/60", "replaced by their sub-results: 1"},
        {WEB "1700000000040,60,http://h/b,T1,/b,1\n1700000000000,40,http://h/,T1,/,1\n"
             "1700000000000,100,Home,T1,/,1\n",
         "0/0/40 40/0/60", "replaced by their sub-results: 1"},
        /* Not renamed, nested and parallel. */
        {WEB "1700000000000,100,Home,T1,/,1\n1700000000000,20,/,T1,/,1\n"
             "1700000000020,80,/p,T1,/p,1\n1700000000020,80,/a,T1,/a,1\n"
             "1700000000020,30,/a,T1,/a,1\n1700000000050,50,/f,T1,/f,1\n",
         "0/0/20 20/0/80 20/0/30 50/0/50", "replaced by their sub-results: 2"},
        /* Not renamed, and stamped at the ends. */
        {WEB
         "1700000000100,100,Home,T1,/,1\n1700000000040,40,/,T1,/,1\n1700000000100,60,/b,T1,/b,1\n"
         "1700000000190,90,A,T1,/a,1\n1700000000220,30,A,T1,/a,1\n1700000000230,10,A,T1,/a,1\n",
         "0/0/40 40/0/60 100/0/90 190/0/30 220/0/10", "mark the samples' ends"},
        /* No parts: quick requests in a row, and twins from two machines. */
        {WEB "1700000000000,0,A,T1,/,0\n1700000000000,1,B,T1,/,1\n1700000000001,1,C,T1,/,1\n"
             "1700000000002,0,D,T1,/,0\n",
         "0/0/0 0/0/1 1/0/1 2/0/0", "no work"},
        {WEB "1700000000000,9,A,T1,/,1\n1700000000000,9,A,T1,/,1\n", "0/0/9 0/0/9", "no work"},
    };
    check_examples(examples, G_N_ELEMENTS(examples), 1000000);
}

static void test_debug_samplers(void)
{
    const struct example examples[] = {
        {JMETER "1700000000000,40,A,OK,T1,0\n1700000000040,3,Debug Sampler,OK,T1,0\n", "0/0/40",
         "their like left out: 1"},
        /* A renamed one, a Debug PostProcessor, and a script that does call a server. */
        {WEB "1700000000000,0,vars,T1,null,0\n1700000000000,40,A,T1,/"
             ",9\n1700000000040,0,A-0,T1,null,0\n"
             "1700000000040,1,vars,T1,null,0\n1700000000050,0,rpc,T1,null,0\n1700000000060,8,rpc,"
             "T1,null,0\n",
         "0/0/40 50/0/0 60/0/8", "their like left out: 3"},
        {WEB "1700000000000,0,query,T1,null,0\n1700000000005,1,query,T1,null,0\n", "0/0/0 5/0/1",
         "no work"},
    };
    check_examples(examples, G_N_ELEMENTS(examples), 1000000);
}

static void test_torn_line(void)
{
    const char whole[] =
        JMETER "1700000000000,40,A,OK,T1,0\n1700000000120,25,B,\"Bad, gateway\",T2,0";
    size_t row = (size_t)(strrchr(whole, '\n') + 1 - whole), last_cell = strlen(whole) - 1;
    for (size_t size = row + 1; size <= strlen(whole); size++) {
        g_autofree char *text = g_strndup(whole, size);
        const struct example torn = {text, "0/0/40", "line 3 is cut short"};
        const struct example kept = {text, "0/0/40 120/0/25", "no work"};
        check_examples(size < last_cell ? &torn : &kept, 1, 1000000);
    }
    const struct example examples[] = {
        {"arrival_ms,sleep_ms\n1700000000001,5\n17000", "0/0/5", "line 3 is cut short"},
        {"arrival_ms,sleep_ms\n0,5\n9,", "0/0/5", "line 3 is cut short"},
        {"arrival_ms,work_ms,sleep_ms\n0,1,5\n9,2", "0/1/5 9/2/0", "empty cells read as 0: 1"},
    };
    check_examples(examples, G_N_ELEMENTS(examples), 1000000);
}

/* The 99th percentile of the latency, with four workers and no overhead. */
static int64_t p99_of_four_workers(const TraceFile *trace)
{
    int64_t free_ns[4] = {0};
    for (int64_t limit_ms = 1;; limit_ms++) {
        size_t late = 0;
        memset(free_ns, 0, sizeof free_ns);
        for (size_t i = 0; i < trace->count; i++) {
            const struct trace_task *task = &trace->tasks[i];
            free_ns[i % 4] = MAX(free_ns[i % 4], task->arrival_ns) + task->sleep_ns;
            late += free_ns[i % 4] - task->arrival_ns > limit_ms * 1000000;
        }
        if (late <= trace->count / 100)
            return limit_ms;
    }
}

/* 100 tasks of 20 ms in each of 11 seconds. */
static void test_whole_seconds(void)
{
    const struct {
        const char *header, *before, *after;
        bool spread;
    } forms[] = {
        {"arrival_s,sleep_ms", "17172360", "", true},
        {"arrival_ms,sleep_ms", "17172360", "000", true},
        {"arrival,sleep_ms", "2024-06-01T10:00:", "Z", true},
        {"arrival,sleep_ms", "2024-06-01 10:00:", "", true},
        {"arrival,sleep_ms", "10:00:", "", true},
        {"timeStamp,elapsed", "2024/06/01 10:00:", "", true},
        {"timeStamp,elapsed", "17172360", "000", false},
        {"arrival_s,sleep_ms", "17172360", ".5", false},
        {"arrival_s,sleep_ms", "", "", false},
        {"arrival,sleep_ms", "00:00:", "", false},
    };
    g_autoptr(TraceFile) first = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GString) text = g_string_new(forms[i].header);
        for (int row = 0; row < 1100; row++)
            g_string_append_printf(text, "\n%s%02d%s,20", forms[i].before, row / 100,
                                   forms[i].after);
        g_autoptr(TraceFile) trace = read_good(text->str);
        g_assert_cmpuint(trace->count, ==, 1100);
        g_assert_cmpint(strstr(trace->understood, "spread") != NULL, ==, forms[i].spread);
        if (!forms[i].spread)
            g_assert_cmpint(p99_of_four_workers(trace), ==, 500);
        else if (first)
            g_assert_true(memcmp(trace->tasks, first->tasks, 1100 * sizeof *trace->tasks) == 0);
        else
            first = g_steal_pointer(&trace);
    }
    g_assert_cmpint(p99_of_four_workers(first), <, 50);
    g_assert_cmpint(first->tasks[0].arrival_ns, ==, 0);
    for (int row = 1; row < 1100; row++) {
        g_assert_cmpint(first->tasks[row].arrival_ns, >=, first->tasks[row - 1].arrival_ns);
        g_assert_cmpint(ABS(first->tasks[row].arrival_ns / 1000000 - row / 100 * 1000), <, 1000);
    }

    /* A thread's requests now seem to start together, which does not make them sub-results. */
    g_autoptr(TraceFile) trace =
        read_good(WEB "2024/06/01 10:00:00,9,A,T1,/,1\n2024/06/01 10:00:00,8,B,T1,/,1\n"
                      "2024/06/01 10:00:00,7,C,T1,/,1\n2024/06/01 "
                      "10:00:00,3,C-0,T1,/,1\n2024/06/01 10:00:00,4,C-1,T1,/,1\n");
    g_assert_cmpuint(trace->count, ==, 4);
    for (int i = 0; i < 4; i++)
        g_assert_cmpint(trace->tasks[i].sleep_ns / 1000000, ==, ((int[]){9, 8, 3, 4})[i]);
}

static void check_refused(const char *bytes, size_t size, off_t file_size, const char *message)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(read_bytes(bytes, size, file_size, &error));
    g_assert_error(error, INPUT_ERROR, 0);
    assert_contains(error->message, ".csv: ");
    assert_contains(error->message, message);
}

static void test_refusals(void)
{
    const char *const refusals[][2] = {
        {"", "the file is empty"},
        {"0,1\n", "no header found"},
        {"timestamp,elapsed\n1700000000000,0.2\n", "no header found"},
        {"arrival_ms\n\n", "no rows"},
        {"Title\r\n\r\narrival,work\r\n0,1ms\r\n\r\n5,1ms\r\n",
         "line 6: the arrival '5' has no unit"},
        {"arrivals\n5\n", "has no unit; name the column arrival_ms"},
        {"arrival_ms,note\n0,\"a\nb\"\nTotal\n", "line 4: the arrival 'Total' is not a time"},
        {"arrival_ms,work_ticks\n0,1\n", "line 1: the column 'work_ticks' has no known unit"},
        {"arrival_ms,duration_ms\n0,1\n", "name it work_ms or sleep_ms"},
        {"arrival_ms,arrival_s\n0,1\n", "both 'arrival_ms' and 'arrival_s'"},
        {"arrival_ms,work_ms\n0,1,5\n", "line 2: 3 cells, but the header has 2"},
        {"arrival_ms,work_ms\n0,\n", "line 2: the work is missing"},
        {"arrival_ms,work_ms\n0,-1\n", "no duration from 0 to 24 hours"},
        {"arrival_ms,work_ms\n0,1 fortnight\n", "no known unit"},
        {"arrival_ms,work_ms\n0,nan\n", "is not a time"},
        {"arrival_ms\n\"1,250\"\n", "line 2: in '1,250', the mark may be"},
        {"arrival_ms;work_ms\n0;1,5\n1.250;2\n", "line 3: in '1.250', the mark may be"},
        {"arrival_ms\n\"1,250.5\"\n", "thousands separators"},
        {"arrival_ms\n1.55178E+12\n", "has lost its last digits"},
        {"arrival_s\n1709285400000\n", "more than 292 years"},
        {"arrival_ms\n0\n1709285400000\n",
         "line 3: the arrival '1709285400000' is more than a year"},
        {"arrival\n01/02/2024 09:30:00\n", "no ISO 8601 time"},
        {"arrival\n2024-03-01T09:60:00Z\n", "no ISO 8601 time"},
        {"arrival\n2023-02-29T09:30:00Z\n", "no ISO 8601 time"},
        {"arrival\n2024-03-01T09:30:00Z\n2024-03-01T09:30:01\n", "write them all alike"},
        {"arrival\n23:59:59\n00:00:01\n", "may cross midnight"},
        {"arrival_ms,note\n0,\"open\n1,b\n", "line 2: a quote"},
        {"arrival_ms,note\n0,\"open\n1,b", "line 2: a quote"},
        {"arrival_ms,work_ms\n0,1\n1,nan", "line 3: the work 'nan'"},
        {JMETER "1700000000000,40,A,OK,T1,0\n17000\n", "line 3: the timeStamp"},
        {"arrival_ms,note\n0,\"open\n1,b\n2,\"c\"\n", "line 2: a quote"},
        {JMETER "1700000000.5,10,A,OK,T1,0\n", "not in ms since 1970"},
        {JMETER "1700000000000,0,Buy," TOTAL ",T1,0\n", "no request"},
        {"timeStamp,elapsed,SampleCount\n1700000000000,900,100\n", "sums up 100 samples"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
        check_refused(refusals[i][0], strlen(refusals[i][0]), 0, refusals[i][1]);
    check_refused("\xff\xfe"
                  "a\0r\0",
                  6, 0, "save it as CSV in UTF-8");
    check_refused("arrival_ms\n1\n", 13, 20, "line 3: a zero byte");

    g_autoptr(GError) error = NULL;
    g_assert_null(trace_file_read(&(struct trace_source){.path = g_get_tmp_dir()}, &error));
    assert_contains(error->message, "check the path");
}

static void test_limits(void)
{
    const char *header = "arrival_ms\n";
    size_t size = strlen(header) + INPUT_MAX_LINES;
    g_autofree char *empty_lines = g_strnfill(INPUT_MAX_LINES, '\n');
    g_autofree char *text = g_strconcat(header, empty_lines, NULL);
    check_refused(text, size, 0, "more than the limit of 50000000 lines");
    memset(text + strlen(header), '1', INPUT_MAX_LINE_BYTES + 1);
    check_refused(text, (size_t)2 * INPUT_MAX_LINE_BYTES, 0, "line 2: the row is longer");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/trace/columns", test_columns);
    g_test_add_func("/trace/precision", test_precision);
    g_test_add_func("/trace/jmeter", test_jmeter);
    g_test_add_func("/trace/repeated-hour", test_repeated_hour);
    g_test_add_func("/trace/sub-results", test_sub_results);
    g_test_add_func("/trace/debug-samplers", test_debug_samplers);
    g_test_add_func("/trace/torn-line", test_torn_line);
    g_test_add_func("/trace/whole-seconds", test_whole_seconds);
    g_test_add_func("/trace/refusals", test_refusals);
    g_test_add_func("/trace/limits", test_limits);
    return g_test_run();
}
