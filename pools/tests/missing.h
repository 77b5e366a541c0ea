/* For a test that cannot run without a peer or a tool. */
#ifndef POOLS_TESTS_MISSING_H
#define POOLS_TESTS_MISSING_H

#include <glib.h>

/* Skips the test, but fails it in CI. CI installs everything, so a skip there would hide a gap. */
static inline void test_skip_for_want_of(const char *what)
{
    if (g_strcmp0(g_getenv("CI"), "true") == 0)
        g_test_fail_printf("under CI=true, this test needs %s", what);
    else
        g_test_skip_printf("it needs %s", what);
}

#endif
