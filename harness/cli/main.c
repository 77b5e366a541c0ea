#include "harness/cli/command.h"

#include "results/base/suggest.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define ADDRESS(name) &(name),
static const struct command *const commands[] = {COMMANDS(ADDRESS) NULL};

static void print_usage(FILE *out)
{
    fputs("poolbench measures thread pools and compares them.\n\n"
          "Usage: poolbench COMMAND [OPTION...]\n\n",
          out);
    for (size_t i = 0; commands[i]; i++)
        if (commands[i]->summary)
            fprintf(out, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nStart with:\n"
          "  poolbench run quick -o quick.json\n"
          "  poolbench compare quick.json\n"
          "  poolbench plot quick.json -o figures\n\n"
          "'poolbench COMMAND --help' gives a command's options, and 'poolbench list' explains\n"
          "every pool, workload, key and metric.\n\n"
          "Exit status: 0 done; 1 a trial, check or gate failed; 2 bad usage or input;\n"
          "130 interrupted.\n",
          out);
}

static const struct command *find_command(const char *name, GError **error)
{
    const char *visible[G_N_ELEMENTS(commands)] = {NULL};
    size_t count = 0;
    for (size_t i = 0; commands[i]; i++) {
        if (g_ascii_strcasecmp(name, commands[i]->name) == 0)
            return commands[i];
        if (commands[i]->summary)
            visible[count++] = commands[i]->name;
    }
    suggest_choice("command", name, visible, error);
    return NULL;
}

/* Opens /dev/null on any closed standard stream. Otherwise the next file opened would take the
 * stream's number and receive its output. Standard output is opened read-only, so that printing
 * results to nowhere is still an error. */
static bool fill_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDERR_FILENO ? O_WRONLY : O_RDONLY) != fd)
            return false;
    return true;
}

int main(int argc, char **argv)
{
    if (!fill_closed_streams()) {
        perror("poolbench: a standard stream is closed, and /dev/null cannot take its place");
        return EXIT_USAGE;
    }
    /* With SIGXFSZ ignored, a write past the file size limit fails as it would on a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    /* Set only LC_CTYPE, so that numbers are always read and written with a decimal point. */
    setlocale(LC_CTYPE, "C.UTF-8");
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_usage(stdout);
        return EXIT_DONE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("poolbench " POOLBENCH_VERSION);
        return EXIT_DONE;
    }

    g_autoptr(GError) error = NULL;
    enum exit_status status = EXIT_USAGE;
    const struct command *command = find_command(argv[1], &error);
    if (command) {
        g_autofree char *name = g_strconcat("poolbench ", command->name, NULL);
        g_set_prgname(name);
        status = command->main(argc - 1, argv + 1, &error);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "poolbench: cannot write to standard output: %s\n", g_strerror(errno));
        status = EXIT_USAGE;
    }
    if (error)
        command_say("%s", error->message);
    return (int)status;
}
