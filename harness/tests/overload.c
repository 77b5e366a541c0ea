/* Deadlines and surges. Real pools are checked against a simulation that is written here, and that
 * shares no code with the pools or with the simulation behind `tune`. */
#include "harness/tests/program.h"

#include <math.h>
#include <stdio.h>

/* Times are in ms. The tasks arrive at 150% of what the workers can serve. */
enum { TASKS = 900, WORKERS = 4, SERVICE = 5, DEADLINE = 30 };
static const double MEAN_GAP = SERVICE / (1.5 * WORKERS);

struct design {
    const char *keys;
    guint capacity;
    bool evicts, newest_first;
    double max_wait, codel;
};

static const struct design designs[] = {
    {.keys = "queue=linked"},
    {.keys = "capacity=8", .capacity = 8},
    {.keys = "capacity=40", .capacity = 40},
    {.keys = "capacity=16,reject=discard-oldest", .capacity = 16, .evicts = true},
    {.keys = "queue=lifo", .newest_first = true},
    {.keys = "max-wait=15ms", .max_wait = 15},
    {.keys = "codel=8ms", .codel = 8},
};

static double arrivals[TASKS];

static void write_trace(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(26);
    g_autoptr(GString) text = g_string_new("arrival_us,sleep_us\n");
    for (int i = 0; i < TASKS; i++) {
        arrivals[i] = i ? arrivals[i - 1] - MEAN_GAP * log(1 - g_rand_double(random)) : 0;
        g_string_append_printf(text, "%.0f,%d\n", 1000 * arrivals[i], 1000 * SERVICE);
    }
    g_assert_true(g_file_set_contents("trace.csv", text->str, -1, NULL));
}

/* Returns the percentage of the tasks that finish in time. */
static double simulate(const struct design *design, double service)
{
    double free_at[WORKERS] = {0}, now = 0, last_quick = 0;
    GQueue queue = G_QUEUE_INIT;
    int on_time = 0;
    for (int next = 0; next < TASKS || queue.length;) {
        double *worker = free_at;
        for (int i = 1; i < WORKERS; i++)
            worker = free_at[i] < *worker ? &free_at[i] : worker;
        if (next < TASKS && (queue.length == 0 || arrivals[next] < *worker)) {
            now = arrivals[next];
            if (design->evicts && queue.length == design->capacity)
                g_queue_pop_head(&queue);
            if (!design->capacity || queue.length < design->capacity)
                g_queue_push_tail(&queue, &arrivals[next]);
            next++;
            continue;
        }
        now = fmax(now, *worker);
        double *arrival = (design->newest_first ? g_queue_pop_tail : g_queue_pop_head)(&queue);
        double wait = now - *arrival;
        last_quick = wait < design->codel ? now : last_quick;
        if ((design->max_wait > 0 && wait > design->max_wait) ||
            (design->codel > 0 && wait > 2 * design->codel &&
             now - last_quick >= 20 * design->codel))
            continue;
        *worker = now + service;
        on_time += wait + service <= DEADLINE;
    }
    return 100.0 * on_time / TASKS;
}

/* A pause of the machine makes tasks late that the design would have finished in time, so a trial
 * that misses is repeated. A wrong design misses every time. */
static void test_against_simulation(const void *port)
{
    enum { ATTEMPTS = 10, MOST_POINTS = 3 };
    write_trace();
    for (const struct design *design = designs; design < designs + G_N_ELEMENTS(designs);
         design++) {
        g_autofree char *arguments = g_strdup_printf(
            "--pool %s:workers=%d,%s --workload trace:file=trace.csv,deadline=%dms --rounds 1",
            (const char *)port, WORKERS, design->keys, DEADLINE);
        double gap = INFINITY;
        for (int attempt = 0; attempt < ATTEMPTS && gap > MOST_POINTS; attempt++) {
            g_autoptr(json_object) results = program_results("", arguments, 0);
            json_object *row = element_of(results, "benchmarks", 0);
            g_assert_cmpfloat(field_number(row, "tasks_due"), ==, TASKS);
            double measured = 100 * field_number(row, "tasks_on_time") / TASKS;
            double expected = simulate(design, field_number(row, "service_mean_ns") / 1e6);
            g_test_message("%s: %.1f%% measured, %.1f%% simulated", design->keys, measured,
                           expected);
            gap = fabs(measured - expected);
        }
        g_assert_cmpfloat(gap, <=, MOST_POINTS);
    }
}

#define OVERLOADED                                                                    \
    "run -o out.json --pool jdk8:label=endless --pool jdk8:capacity=4,label=bounded " \
    "--sweep workers=2 --rounds 1 --time 100ms --workload open:sleep=200us,"

static void test_answer(void)
{
    g_autofree char *without = program_run("", OVERLOADED "load=200%", 0);
    assert_contains(without, "give the workload a deadline");
    assert_contains(without, "because tasks were rejected");
    g_assert_cmpint(remove("out.json"), ==, 0);

    g_autofree char *with = program_run("", OVERLOADED "load=200%,deadline=20ms", 0);
    assert_contains(with, "Tasks on time per second");
    assert_contains(with, "because the queue grew without limit: endless.");
    g_assert_null(strstr(with, "rejected"));
    g_assert_null(strstr(with, "give the workload a deadline"));
}

/* Each surge brings 160 ms of work in 40 ms. The 120 ms that are left drain at 90% of the workers'
 * speed, and tasks are on time again once under 20 ms are left, which takes 110 ms or more. */
static void test_recovery(void)
{
    g_autoptr(json_object) results = program_results(
        "",
        "--pool jdk8:workers=1 --rounds 1 --time 600ms --workload open:sleep=1ms,rate=100,"
        "arrival=constant,deadline=20ms,surge=40,surge-length=40ms,surge-period=600ms",
        0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpfloat(fmod(field_number(row, "tasks_due"), 160 + 56), ==, 0);
    g_assert_cmpfloat(field_number(row, "recovery_ns"), >, 95e6);
    g_assert_cmpfloat(field_number(row, "recovery_ns"), <, 560e6);
    program_expect("compare out.json", 0, "to recover from a surge");
}

static void test_bad_input(void)
{
    program_expect("run --pool jdk8 --workload open:surge-length=1ms", 2, "need a surge");
    program_expect("run --pool jdk8 --workload open:surge=2,surge-length=1s,surge-period=1s", 2,
                   "shorter than surge-period");
    program_expect("run --pool jdk8:queue=handoff,codel=1ms --workload open", 2, "no task waits");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/simulation/jdk6", "jdk6", test_against_simulation);
    g_test_add_data_func("/simulation/jdk8", "jdk8", test_against_simulation);
    g_test_add_func("/answer", test_answer);
    g_test_add_func("/recovery", test_recovery);
    g_test_add_func("/bad-input", test_bad_input);
    return program_run_tests();
}
