/* A task whose argument says how it misbehaves. With "log", it appends its indexes to a file. */
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *poolbench_task_create(const char *argument);
void poolbench_task_run(void *state, uint64_t index);
int poolbench_task_destroy(void *state);

static char habit[32];
static FILE *log_file;

/* A habit that ends in "-later" spares the first process, which only tries the task. */
void *poolbench_task_create(const char *argument)
{
    snprintf(habit, sizeof habit, "%s", argument);
    char *later = strstr(habit, "-later");
    if (later && access("tried", F_OK) == 0)
        *later = '\0';
    FILE *mark = later ? fopen("tried", "w") : NULL;
    if (mark)
        fclose(mark);
    if (strcmp(habit, "log") == 0) {
        log_file = fopen("indexes", "a");
        fputs("\n", log_file);
    }
    return strcmp(habit, "refuse") == 0 ? NULL : habit;
}

static void *abort_elsewhere(void *unused)
{
    (void)unused;
    abort();
}

void poolbench_task_run(void *state, uint64_t index)
{
    pthread_t thread;
    if (strcmp(state, "thread") == 0 && pthread_create(&thread, NULL, abort_elsewhere, NULL) == 0)
        pthread_join(thread, NULL);
    if (log_file)
        fprintf(log_file, "%" PRIu64 " ", index);
    if (strcmp(state, "abort") == 0)
        abort();
    if (strcmp(state, "exit") == 0)
        exit(0);
    while (strcmp(state, "hang") == 0)
        pause();
}

int poolbench_task_destroy(void *state)
{
    if (log_file)
        fclose(log_file);
    return strcmp(state, "wrong") == 0 ? 7 : 0;
}
