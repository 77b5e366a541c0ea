/* Deadlines and surges. Real pools are checked against a simulation that is written here, and that
 * shares no code with the pools or with the simulation behind `tune`. */
#include "harness/tests/program.h"

#include <math.h>
#include <stdio.h>

/* Times are in ms. The tasks arrive at 150% of what the workers can serve. */
enum { TASKS = 900, WORKERS = 4, SERVICE = 5, DEADLINE = 45 };
static const double MEAN_GAP = SERVICE / (1.5 * WORKERS);

struct design {
    const char *keys; /* For max-wait and codel, the value is added when the trial is run. */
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
    {.keys = "max-wait", .max_wait = 15},
    /* With a lower target, a chance gap in the arrivals can restart codel's interval. Whether it
     * does depends on microseconds, and changes the share on time by ten points. */
    {.keys = "codel", .codel = 16},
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

/* Measures the design with every time multiplied by `slowdown`. Returns by how many percentage
 * points its share on time differs from the simulation's. */
static double points_off(const char *port, const struct design *design, int slowdown)
{
    double limit = slowdown * (design->max_wait + design->codel);
    g_autofree char *value = limit > 0 ? g_strdup_printf("=%gms", limit) : g_strdup("");
    g_autofree char *arguments = g_strdup_printf(
        "--pool %s:workers=%d,%s%s --rounds 1 "
        "--workload trace:file=trace.csv,deadline=%dms,stretch=%d,speed=%g",
        port, WORKERS, design->keys, value, slowdown * DEADLINE, slowdown, 1.0 / slowdown);
    g_autoptr(json_object) results = program_results("", arguments, 0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpfloat(field_number(row, "tasks_due"), ==, TASKS);
    double measured = 100 * field_number(row, "tasks_on_time") / TASKS;
    double expected = simulate(design, field_number(row, "service_mean_ns") / 1e6 / slowdown);
    g_test_message("%s%s: %.1f%% measured, %.1f%% simulated", design->keys, value, measured,
                   expected);
    return fabs(measured - expected);
}

/* The simulation has no pauses, but a busy machine holds a thread up for several milliseconds at a
 * time, which makes tasks late. So a trial that misses is repeated at half the speed, where the
 * same pause matters less. A wrong design misses at every speed. */
static void test_against_simulation(const void *port)
{
    enum { MOST_SLOWDOWN = 32, MOST_POINTS = 3 };
    write_trace();
    for (const struct design *design = designs; design < designs + G_N_ELEMENTS(designs);
         design++) {
        double gap = INFINITY;
        for (int slowdown = 1; slowdown <= MOST_SLOWDOWN && gap > MOST_POINTS; slowdown *= 2)
            gap = points_off(port, design, slowdown);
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

/* Each surge brings 640 ms of work in 160 ms. The 480 ms that are left drain at 90% of the workers'
 * speed, and tasks are on time again once under 80 ms are left, which takes 440 ms or more. The
 * times are long so that a pause of the machine does not make a task late. */
static void test_recovery(void)
{
    g_autoptr(json_object) results = program_results(
        "",
        "--pool jdk8:workers=1 --rounds 1 --time 2400ms --workload open:sleep=4ms,rate=25,"
        "arrival=constant,deadline=80ms,surge=40,surge-length=160ms,surge-period=2400ms",
        0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpfloat(fmod(field_number(row, "tasks_due"), 160 + 56), ==, 0);
    g_assert_cmpfloat(field_number(row, "recovery_ns"), >, 380e6);
    g_assert_cmpfloat(field_number(row, "recovery_ns"), <, 2240e6);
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
