/* Files with a known meaning, and files that must be refused. */
#include "results/error.h"
#include "workloads/traces/table.h"
#include "workloads/traces/tests/fixture.h"

#include <inttypes.h>

#define JMETER "timeStamp,elapsed,label,responseMessage,threadName,IdleTime\n"
#define TOTAL "\"Number of samples in transaction : 2, number of failing samples : 0\""

struct example {
    const char *text;
    const char *tasks; /* "ARRIVAL/WORK/SLEEP ...", in the unit that the test gives. */
    const char *understood;
};

static void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        g_error("'%s' lacks '%s'", text, part);
}

static void check_examples(const struct example *examples, size_t count, int64_t unit_ns)
{
    for (const struct example *example = examples; example < examples + count; example++) {
        g_autoptr(TraceFile) trace = read_good(example->text);
        g_autoptr(GString) tasks = g_string_new(NULL);
        for (const struct trace_task *task = trace->tasks; task < trace->tasks + trace->count;
             task++) {
            g_assert_cmpint(task->arrival_ns % unit_ns + task->sleep_ns % unit_ns, ==, 0);
            g_string_append_printf(tasks, "%s%" PRId64 "/%" PRId64 "/%" PRId64,
                                   tasks->len ? " " : "", task->arrival_ns / unit_ns,
                                   task->work_ns / unit_ns, task->sleep_ns / unit_ns);
        }
        g_assert_cmpstr(tasks->str, ==, example->tasks);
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
    g_assert_null(trace_file_read(g_get_tmp_dir(), &error));
    assert_contains(error->message, "not a regular file");
}

static void test_limits(void)
{
    const char *header = "arrival_ms\n";
    check_refused(header, strlen(header), ((off_t)TABLE_MAX_GIB << 30) + 1, "limit of 4 GiB");
    size_t size = strlen(header) + TABLE_MAX_LINES;
    g_autofree char *empty_lines = g_strnfill(TABLE_MAX_LINES, '\n');
    g_autofree char *text = g_strconcat(header, empty_lines, NULL);
    check_refused(text, size, 0, "more than the limit of 20000000 lines");
    memset(text + strlen(header), '1', TABLE_MAX_ROW_BYTES + 1);
    check_refused(text, (size_t)2 * TABLE_MAX_ROW_BYTES, 0, "line 2: the row is longer");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/trace/columns", test_columns);
    g_test_add_func("/trace/precision", test_precision);
    g_test_add_func("/trace/jmeter", test_jmeter);
    g_test_add_func("/trace/refusals", test_refusals);
    g_test_add_func("/trace/limits", test_limits);
    return g_test_run();
}
