/* The files of load generators and servers. Those in samples/ hold the same six requests. */
#include "workloads/traces/recording.h"
#include "workloads/traces/tests/fixture.h"

#include <zlib.h>

#define SAMPLES SOURCE_DIR "/workloads/traces/tests/samples/"
#define MS 1000000

#define CLIENT(seconds) "192.0.2.1 - - [01/Jun/2024:10:00:" seconds " +0200] "
#define GET(seconds) CLIENT(seconds) "\"GET /a\\\"b HTTP/1.1\" 200 512 "
#define PROXY(seconds) "lb haproxy[9]: 192.0.2.1:4 [01/Jun/2024:10:00:" seconds "] "
#define ENVOY(seconds) "[2024-06-01T10:00:" seconds "Z] \"GET / HTTP/2\" "
#define XML "<?xml version=\"1.0\"?>\n<testResults version=\"1.2\">\n"
#define SAMPLE(kind, start, t, label) \
    "<" kind " ts=\"1700000000" start "\" t=\"" t "\" lt=\"0\" lb=\"" label "\" tn=\"T 1-1\""

static void test_samples(void)
{
    const struct {
        const char *path, *log, *format;
        bool whole_seconds;
    } samples[] = {
        {SAMPLES "envoy.log", "envoy", "envoy", false},
        {SAMPLES "gatling-simulation.log", NULL, "gatling", false},
        {SAMPLES "haproxy.log", "haproxy", "haproxy", false},
        {SAMPLES "iis-w3c.log", NULL, "w3c", true},
        {SAMPLES "jmeter-no-header.jtl", NULL, "jmeter", false},
        {SAMPLES "jmeter-no-header-pipes.jtl", NULL, "jmeter", false},
        {SAMPLES "jmeter-xml.jtl", NULL, "jmeter-xml", false},
        {SAMPLES "k6.csv", NULL, "k6-csv", true},
        {SAMPLES "k6.json", NULL, "k6-json", false},
        {SAMPLES "nginx-access.log", "nginx", "nginx", true},
        {SAMPLES "tomcat-access.log", "tomcat", "tomcat", true},
        {SAMPLES "tomcat-access.log", "apache", "apache", true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(TraceFile) trace =
            trace_file_read(&(struct trace_source){samples[i].path, samples[i].log, NULL}, &error);
        g_assert_no_error(error);
        g_assert_cmpstr(trace->format, ==, samples[i].format);
        g_assert_null(strstr(trace->understood, "not understood"));
        if (!samples[i].whole_seconds) {
            assert_tasks(trace, "0/0/40 120/0/25 250/0/310 900/0/15 1400/0/60 2000/0/30", MS);
            continue;
        }
        g_assert_cmpuint(trace->count, ==, 6);
        int64_t sum_ns = 0;
        for (size_t task = 0; task < trace->count; task++)
            sum_ns += trace->tasks[task].sleep_ns;
        g_assert_cmpint(sum_ns, ==, 480 * MS);
        g_assert_cmpint(ABS(trace->tasks[5].arrival_ns / MS - 2000), <, 1000);
        assert_contains(trace->understood, "spread");
    }
}

struct example {
    const char *log, *pattern, *text;
    const char *tasks; /* In ms; NULL if the file is refused. */
    const char *said;
};

static void check(const struct example *examples, size_t count)
{
    for (const struct example *example = examples; example < examples + count; example++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(TraceFile) trace =
            read_as((struct trace_source){NULL, example->log, example->pattern}, example->text,
                    strlen(example->text), 0, &error);
        assert_contains(trace ? trace->understood : error->message, example->said);
        g_assert_cmpint(trace != NULL, ==, example->tasks != NULL);
        if (trace)
            assert_tasks(trace, example->tasks, MS);
    }
}

static void test_access_logs(void)
{
    /* clang-format off */
    const struct example examples[] = {
        {"nginx", NULL,
         GET("01.5") "\"-\" \"probe 1.000 \xff\" \"192.0.2.7\" 0.100\n"
         CLIENT("01.6") "\"\\x16\\x03\\x01\" 400 157 \"-\" \"-\" 0.001\n"
         CLIENT("01.7") "\"GET /ws HTTP/1.1\" 101 0 \"-\" \"-\" 900.000\n"
         GET("01.8") "\"-\" \"-\" -\n"
         "garbage\n"
         GET("02.0") "\"-\" \"-\" rt=2.000 cache=MISS\n",
         "0/0/2000 1400/0/100", "no request: 3; lines not understood: 1, first line 5"},
        {"apache", NULL, GET("01.5") "1000\r" GET("02.0") "\"-\" \"a 5\" 2000000\r",
         "0/0/1 500/0/2000", "%D in us"},
        {"tomcat", NULL, GET("01.5") "100000\n" GET("02.0") "2000000", "0/0/2000 1400/0/100", "in us"},
        {"tomcat9", NULL, GET("01.5") "100\n" GET("02.0") "2000", "0/0/2000 1400/0/100", "in ms"},
        {"haproxy", NULL,
         PROXY("00.100") "web/1: SSL handshake failure\n"
         PROXY("00.200") "web~ app/<NOSRV> 0/-1/-1/-1/0 503 0 - - SC--\n"
         PROXY("00.250") "web~ app/a1 0/0/1/5/90000 101 9 - - ----\n"
         PROXY("00.300") "web~ app/a1 1/2/3/40/+46 200 +9 - - ----\n",
         "0/0/40", "no request: 3"},
        {"envoy", NULL,
         "[2024-06-01 10:00:00.000][1][info][main] starting\n"
         ENVOY("00.100") "200 - via_upstream - \"-\" 7 512 40 39 \"-\"\n"
         ENVOY("00.300") "503 UF,URX 7 91 5 - \"-\"\n",
         "0/0/40 200/0/5", "no request: 1"},
        {"envoy", NULL, ENVOY("00.100") "200 - 7 512 40 39 \"a:80\" outbound|80||a -\n", "0/0/40", "all that it has"},
        {"envoy", NULL,
         ENVOY("00.100") "200 - 7 512 40 39 \"a:80\" outbound|80||a -\n"
         ENVOY("00.200") "200 - 7 512 9 8 \"b:80\" inbound|80|| -\n",
         "0/0/9", "outbound calls left out: 1"},
        {"nginx", NULL, GET("01.5") "\"-\" \"-\" 0.100 -\n" GET("02.5") "- 0.100\n", NULL, "is not understood"},
        {"nginx", NULL, GET("01.5") "7 urt=0.001 rt=0.100 0.002\n", "0/0/100", "nginx"},
        {"nginx", NULL, GET("01.5") "0.000\n", NULL, "would have taken under"},
        {"tomcat9", NULL, GET("01.5") "900000\n", NULL, "over 10 minutes"},
        {NULL, NULL, GET("01") "0.100\n", NULL, "add log=nginx"},
        {NULL, NULL, GET("01") "100\n", NULL, "add log=apache or log=tomcat"},
        {NULL, NULL, GET("01") "\"-\" \"-\"\n", NULL, "add the duration to the server's log"},
        {"apache", NULL, CLIENT("01") "\"GET / HTTP/1.1\" 200 512\n", NULL, "with %D last"},
        {"apache", NULL, GET("01") "0.100\n", NULL, "line 1 is not understood"},
        {"apache", NULL, GET("01") "\"-\" \"Android 10 probe\"\n", NULL, "with %D last"},
        {"apache", NULL, ENVOY("01") "200 - 0 512 40 39 \"-\"\n", NULL, "not understood"},
        {"nginx", NULL, GET("01") "0.100\nx\ny\n", NULL, "by 2 to 1"},
        {"tomcat", NULL, GET("01") "40\n" GET("02") "310\n", NULL, "use log=tomcat9"},
        {"ngnix", NULL, "x", NULL, "nginx"},
        {"nginx", "x", "x", NULL, "keep one"},
    };
    /* clang-format on */
    check(examples, G_N_ELEMENTS(examples));

    const char crashed[] = GET("01.5") "1000\0\0" GET("02") "7000\n" GET("03.5") "9000\n";
    g_autoptr(TraceFile) trace =
        read_as((struct trace_source){.log = "apache"}, crashed, sizeof crashed - 1, 0, NULL);
    assert_tasks(trace, "0/0/9", MS);
}

/* Each is as its server writes it. Those with a mean of 80 ms hold the same six requests as the
 * other samples. */
static void test_servers(void)
{
    const struct {
        const char *file, *log, *pattern;
        size_t count; /* 0 if the file is refused. */
        int64_t mean_ms;
        const char *said;
    } logs[] = {
        {"traefik-common.log", "traefik", NULL, 6, 80, "in ms"},
        {"traefik.jsonl", "traefik", NULL, 6, 80, "StartUTC"},
        {"caddy.jsonl", "caddy", NULL, 6, 80, "Caddy"},
        {"alb.log", "alb", NULL, 6, 80, "ALB"},
        {"hey.csv", NULL, NULL, 6, 80, "hey"},
        {"postgres-zone-name.log", NULL, "^(?<end>\\S+ \\S+ \\S+) .*duration: (?<sleep_ms>[\\d.]+)",
         6, 80, "no request: 1"},
        {"syslog-stamp.log", NULL, "^(?<end>\\w+ +\\d+ \\S+) .*duration: (?<sleep_ms>[\\d.]+)", 6,
         80, "spread"},
        {"ctime-stamp.log", NULL, "^\\[(?<start>[^]]+)\\].* in (?<sleep_ms>\\d+)", 6, 80, "spread"},
        {"mostly-other-lines.log", NULL, "^(?<end>\\S+) .* took=(?<sleep_ms>\\d+)", 6, 80,
         "no request: 12"},
        {"haproxy-timeouts.log", "haproxy", NULL, 12, 15011, "never answered"},
        {"istio.log", "envoy", NULL, 3, 1680, "outbound calls left out: 1"},
        {"traefik-common.log", "apache", NULL, 0, 0, "the layout of log=traefik"},
        {"traefik-common.log", NULL, NULL, 0, 0, "add log=traefik"},
        {"apache-bytes-last.log", "apache", NULL, 0, 0, "for 900 as us"},
        {"apache-whole-seconds.log", "apache", NULL, 0, 0, "%T"},
        {"nginx-connect-time-last.log", "nginx", NULL, 0, 0, "for 0.039 as s"},
        {"tomcat10-w3c.log", NULL, NULL, 0, 0, "%D"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        g_autofree char *path = g_strconcat(SAMPLES, logs[i].file, NULL);
        g_autoptr(GError) error = NULL;
        g_autoptr(TraceFile) trace =
            trace_file_read(&(struct trace_source){path, logs[i].log, logs[i].pattern}, &error);
        assert_contains(trace ? trace->understood : error->message, logs[i].said);
        g_assert_cmpuint(trace ? trace->count : 0, ==, logs[i].count);
        int64_t sum_ns = 0;
        for (size_t task = 0; trace && task < trace->count; task++)
            sum_ns += trace->tasks[task].sleep_ns;
        g_assert_cmpint(sum_ns / MS / (int64_t)MAX(logs[i].count, 1), ==, logs[i].mean_ms);
        if (logs[i].mean_ms == 80 && trace && !strstr(trace->understood, "spread"))
            assert_tasks(trace, "0/0/40 120/0/25 250/0/310 900/0/15 1400/0/60 2000/0/30", MS);
    }
}

/* The first pattern that a refusal offers reads the field that it names. */
static void test_offered_pattern(void)
{
    const char *path = SAMPLES "nginx-connect-time-last.log";
    g_autoptr(GError) error = NULL;
    g_assert_null(trace_file_read(&(struct trace_source){path, "nginx", NULL}, &error));
    g_auto(GStrv) after = g_strsplit(error->message, "'pattern=", -1);
    g_assert_cmpuint(g_strv_length(after), ==, 1 + 3);
    *strchr(after[1], '\'') = '\0';
    g_autoptr(TraceFile) trace =
        trace_file_read(&(struct trace_source){path, NULL, after[1]}, NULL);
    int64_t sum_ns = 0;
    for (size_t task = 0; task < trace->count; task++)
        sum_ns += trace->tasks[task].sleep_ns;
    g_assert_cmpint(sum_ns, ==, 480 * MS);
}

static void test_stamps_in_words(void)
{
    const char *pattern = "^(?<start>.*) (?<sleep_ms>\\d+)$";
    const struct example examples[] = {
        {NULL, pattern, "Dec 31 23:59:59.5 1\nJan  1 00:00:00.5 2\n", "0/0/1 1000/0/2", ""},
        {NULL, pattern, "Feb 28 23:59:59.5 1\nMar  1 00:00:00.5 2\n", "0/0/1 1000/0/2", ""},
        {NULL, pattern, "Feb 29 23:59:59.5 1\nMar  1 00:00:00.5 2\n", "0/0/1 1000/0/2", ""},
        {NULL, pattern, "Feb 28 23:59:59.5 1\nFeb 29 00:00:00.5 2\n", "0/0/1 1000/0/2", ""},
        {NULL, pattern, "Sun Mar 29 01:59:59.5 CET 2026 1\nSun Mar 29 03:00:00.5 CEST 2026 2\n",
         "0/0/1 1000/0/2", ""},
        {NULL, pattern, "2026-11-01 01:59:59.5 EDT 1\n2026-11-01 01:00:00.5 EST 2\n",
         "0/0/1 1000/0/2", ""},
        {NULL, pattern, "2026-01-01 01:00:00.5 EST 1\n2026-01-01 01:00:00.5 PST 2\n", "0/0/1",
         "not understood: 1"},
        {NULL, pattern, "a title\n2026-01-01 01:00:00 PM 1\n", NULL, "line 2 is not understood"},
    };
    check(examples, G_N_ELEMENTS(examples));
}

static void test_patterns(void)
{
    const struct example examples[] = {
        {NULL, "(?<end_s>\\S+) (?<work_ms>\\S+) (?<sleep>\\S+)", "1.5 100 1s\n2 - -\n2 5 0\n",
         "0/100/1000 1595/5/0", "'end_s' less the duration, work from 'work_ms'"},
        {NULL, "(?P<start>\\S+) (?P<end>\\S+)", "10:00:00.5 10:00:01\n", "0/0/500", "until 'end'"},
        {NULL, "(?<start_s>\\S+) (?<sleep>\\S+)", "1 5\n", NULL, "'5' has no unit"},
        {NULL, "(?<start_s>\\S+) (?<duration_ms>\\S+)", "1 5\n", NULL, "'duration_ms' is unknown"},
        {NULL, "(?<start_s>\\S+) ", "1 5\n", NULL, "gives no duration"},
        {NULL, "(?<q>.)(?<start_s>\\d)\\k<q> (?<sleep_ms>\\d)", "|1| 5\n", "0/0/5", "'start_s'"},
        {NULL, "\\S+ (?<sleep_ms>\\S+)", "1 5\n", NULL, "gives no time"},
        {NULL, "(?<start_s>\\S+) (?<sleep_ticks>\\S+)", "1 5\n", NULL, "no known unit"},
        {NULL, "(?<start_s>\\S+) (?<end_s>\\S+)", "5 1\n", NULL, "no duration from 0"},
        {NULL, "(", "1 5\n", NULL, "correct the pattern"},
    };
    check(examples, G_N_ELEMENTS(examples));
}

static void test_announced(void)
{
    /* clang-format off */
    const struct example examples[] = {
        {NULL, NULL,
         "#Fields: date time cs(User-Agent) time-taken\n2024-06-01\t10:00:01.5\t\"a \"\"1\"\" 2\"\t0.100\n"
         "2024-06-01 10:00:01.6 - -\n#Fields: time-taken date time\n2000 2024-06-01 10:00:02\n",
         "0/0/2000 1400/0/100", "read as s: 1; whole values, read as ms: 1"},
        {NULL, NULL, "#Fields: date time sc-status\n2024-06-01 10:00:01 200\n", NULL, "time-taken"},
        {NULL, NULL,
         "metric_name,timestamp,metric_value\nvus,1700000000000,1\n"
         "http_req_duration,1700000001500,100\nhttp_req_duration,1700000002000,2000\n",
         "0/0/2000 1400/0/100", "no request: 1"},
        {NULL, NULL,
         "{\"type\":\"Metric\",\"data\":{\"name\":\"http_req_duration\"},\"metric\":\"http_req_duration\"}\n"
         "{\"metric\":\"http_req_duration\",\"type\":\"Point\",\"data\":{\"time\":\"2024-06-01T10:00:00.5+02:00\",\"value\":4e1}}\n"
         "{\"metric\":\"http_req_duration\",\"type\":\"Po",
         "0/0/40", "no request: 1; lines not understood: 1"},
        {NULL, NULL, "REQUEST\t7\tgroup\tquote\t1700000000000\t1700000000040\tKO\ttimeout\n", "0/0/40", "Gatling"},
        /* Two resources load in parallel, and a Debug PostProcessor is no part of its request. */
        {NULL, NULL,
         XML SAMPLE("httpSample", "000", "90", "Home") ">" SAMPLE("httpSample", "000", "90", "/a") "/>"
         SAMPLE("httpSample", "000", "90", "/b") "/></httpSample>\n"
         SAMPLE("httpSample", "100", "20", "Buy") ">" SAMPLE("sample", "120", "0", "Buy-0") "/></httpSample>\n"
         "<httpSample t=\"5",
         "0/0/90 0/0/90 100/0/20", "sub-results: 1; Debug Sampler rows and their like left out: 1; the document is cut short"},
        {NULL, NULL, XML "<sample t=\"5\"/>\n</testResults>", NULL, "line 3: the arrival is missing"},
        {NULL, NULL, XML "<a></b>", NULL, "correct the XML"},
        {NULL, NULL,
         "1700000000000,10,A,200,OK,T 1-1,text,true\n1700000000000,10,A,200,OK,T 1-1,text,true\n"
         "1700000000010,0,Debug Sampler,200,OK,T 1-2,text,true\n1700000000020,1",
         "0/0/10 0/0/10", "left out: 1; line 4 is cut short"},
        {NULL, NULL, "1700000000000,10\n1700000000010,10,A,true\n", NULL, "no header found"},
    };
    /* clang-format on */
    check(examples, G_N_ELEMENTS(examples));
}

/* Rotated logs are often joined without being unpacked. */
static void test_gzip(void)
{
    g_autofree char *path = NULL, *bytes = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    for (int member = 0; member < 2; member++) {
        gzFile file = gzopen(path, "ab");
        gzprintf(file, "arrival_ms,sleep_ms\n%d,5\n", member);
        gzclose(file);
    }
    size_t size;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    unlink(path);
    g_autoptr(GError) error = NULL;
    g_autoptr(TraceFile) trace = read_bytes(bytes, size, 0, &error);
    g_assert_no_error(error);
    assert_tasks(trace, "0/0/5 1/0/5", MS);
    g_assert_null(read_bytes(bytes, size - 10, 0, &error));
    assert_contains(error->message, "damaged or cut short");
}

/* Result files hold this, and runs of one trace compare only while it stays. */
static void test_checksum(void)
{
    const struct recording *recording =
        recording_load(&(struct trace_source){.path = SAMPLES "plain.csv"}, NULL, NULL);
    g_assert_cmpstr(recording->checksum, ==,
                    "06b20e5cade210db4ac3bc290b89722b609c6872463ffc7669c13af1af8c789f");
    const struct trace_task *last = recording_map(recording->fd, 5, 1);
    g_assert_cmpint(last->sleep_ns, ==, 30 * MS);
    recording_unmap(last, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/trace/samples", test_samples);
    g_test_add_func("/trace/access-logs", test_access_logs);
    g_test_add_func("/servers", test_servers);
    g_test_add_func("/offered-pattern", test_offered_pattern);
    g_test_add_func("/stamps-in-words", test_stamps_in_words);
    g_test_add_func("/trace/patterns", test_patterns);
    g_test_add_func("/trace/announced", test_announced);
    g_test_add_func("/trace/gzip", test_gzip);
    g_test_add_func("/trace/checksum", test_checksum);
    return g_test_run();
}
