/* pool-scenario: plays the scenarios on standard input. See docs/architecture.md. */
#include "pools/designs/designs.h"
#include "pools/tests/scenario/stage.h"

#include <errno.h>

static const char usage[] = "Usage: pool-scenario jdk6|jdk8 < FILE\n"
                            "Plays the scenarios in FILE, and prints the pool's state after each "
                            "op.\nThe language is in docs/architecture.md.\n";

int main(int argc, char **argv)
{
    const char *name = argc == 2 ? argv[1] : "";
    if (g_str_equal(name, "--help") || g_str_equal(name, "-h"))
        return fputs(usage, stdout) == EOF;
    const struct pool_design *design = pool_design_find(name);
    if (design != &pool_jdk6 && design != &pool_jdk8) {
        fprintf(stderr, "pool-scenario: expected one argument, jdk6 or jdk8\n%s", usage);
        return 2;
    }

    g_autoptr(GError) error = NULL;
    bool played = stage_play(design, stdin, stdout, &error);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "pool-scenario: cannot write the output: %s\n", g_strerror(errno));
        return 1;
    }
    if (!played)
        fprintf(stderr, "%s\n", error->message);
    return played ? 0 : 2;
}
