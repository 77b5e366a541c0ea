/* Made-up result files, in which every right answer is known. In their JSON, ' stands for ". */
#ifndef PLOTS_TESTS_MADE_UP_H
#define PLOTS_TESTS_MADE_UP_H

#include "plots/figures/figure.h"

/* Further keys of the next file's context.poolbench, each followed by a comma; and its failures. */
extern GString *context, *failures;

/* The pool's next round. pool is JSON text without its quotes, and more is further keys. */
void add_row(const char *name, const char *pool, const char *design, double time, const char *more);
/* Two workers on a machine of 4 CPUs, at 1 us and 1 ms of work. */
void add_work_sweep(const char *pool, const char *design, double overhead);
/* Writes the rows so far as a file, which charts_of then draws from too. */
void save_and_load(const char *path, const char *histograms);

GPtrArray *charts_of(const char *figure, guint expected);
/* Runs "env PREFIX poolbench ARGUMENTS", and checks its exit status and that it printed the words.
 */
void assert_command(const char *prefix, const char *arguments, int expected, const char *words);
char *read_file(const char *path);
void assert_holds(const char *text, const char *part);
/* If so, the test is skipped. */
bool lacks_gnuplot(void);

struct test {
    const char *path;
    void (*run)(void);
};

/* Runs each in an empty working directory. */
int run_tests(int argc, char **argv, const struct test *tests, size_t count);

#endif
