/* Made-up result files, in which every right answer is known. In their JSON, ' stands for ". */
#ifndef PLOTS_TESTS_MADE_UP_H
#define PLOTS_TESTS_MADE_UP_H

#include "plots/figures/figure.h"

/* JSON text for the next file. `context` has extra keys for context.poolbench, each followed by a
 * comma. `failures` has the elements of the file's array of failures. */
extern GString *context, *failures;

/* Adds the pool's next round. `pool` is a JSON string without its quotes, and `more` has the row's
 * other keys. */
void add_row(const char *name, const char *pool, const char *design, double time, const char *more);
/* Adds rows for two workers on a machine of 4 CPUs, at 1 us and 1 ms of work. */
void add_work_sweep(const char *pool, const char *design, double overhead);
/* Saves the rows so far as a file, and adds that file to those that charts_of draws. */
void save_and_load(const char *path, const char *histograms);

GPtrArray *charts_of(const char *figure, guint expected);
/* Runs "env PREFIX poolbench ARGUMENTS". Checks the exit status, and that `words` were printed. */
void assert_command(const char *prefix, const char *arguments, int expected, const char *words);
char *read_file(const char *path);
void assert_holds(const char *text, const char *part);
/* Returns true, and marks the test as skipped, if gnuplot is not installed. */
bool lacks_gnuplot(void);

struct test {
    const char *path;
    void (*run)(void);
};

/* Runs each test in an empty working directory. */
int run_tests(int argc, char **argv, const struct test *tests, size_t count);

#endif
