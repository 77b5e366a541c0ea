/* Drives the real program, from a scratch folder. */
#ifndef HARNESS_TESTS_PROGRAM_H
#define HARNESS_TESTS_PROGRAM_H

#include "results/base/json_fields.h"

#include <string.h>

#define PROGRAM BUILD_DIR "/poolbench"

/* Runs the tests in a new, empty working directory, and removes it afterwards. */
int program_run_tests(void);

/* Runs "WRAPPER poolbench ARGUMENTS" and checks its exit status. Returns its standard output if
 * the status is 0 or 1, else its standard error. */
char *program_run(const char *wrapper, const char *arguments, int status);
/* Checks that what program_run returns holds `part`. */
void program_expect(const char *arguments, int status, const char *part);
/* Runs "poolbench run ARGUMENTS" into out.json, and returns that file. */
json_object *program_results(const char *wrapper, const char *arguments, int status);

/* Starts a command, silently, for the caller to reap. */
GPid program_start(char **argv);
/* 0 if it has no child at this moment. */
GPid program_child_of(GPid pid);

void assert_contains(const char *text, const char *part);

/* The element of root[list] at index, which must exist. */
json_object *element_of(json_object *root, const char *list, size_t index);
size_t length_of(json_object *root, const char *list);

#endif
