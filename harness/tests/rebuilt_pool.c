/* A plug-in, and with LIBRARY the library that it needs, each in two builds. It logs which builds
 * it is made of, and creates no pool until the test has had its chance to replace them. */
#ifdef LIBRARY
__attribute__((visibility("default"))) int library_build(void);

int library_build(void)
{
    return BUILD;
}
#else
#include "pools/plugin.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int library_build(void);

static char folder[PATH_MAX];

static FILE *open_beside(const char *name, const char *mode)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, mode);
    if (!file)
        abort();
    return file;
}

/* As careful programs do: to a new file, which then takes the old one's name. */
static void save_beside(const char *name, const char *text)
{
    FILE *file = open_beside("saving", "w");
    fputs(text, file);
    fclose(file);
    int at = open(folder, O_RDONLY | O_DIRECTORY);
    if (at < 0 || renameat(at, "saving", at, name) != 0)
        abort();
    close(at);
}

__attribute__((constructor)) static void on_load(void)
{
    Dl_info self;
    dladdr(folder, &self);
    snprintf(folder, sizeof folder, "%s", self.dli_fname);
    *strrchr(folder, '/') = '\0';
    fclose(open_beside("settings", "r"));
    fclose(open_beside("loaded", "w"));
    save_beside("settings", "loaded");
    save_beside("state", "loaded");
}

void *poolbench_create(int workers)
{
    (void)workers;
    FILE *log = open_beside("log", "a");
    fprintf(log, "%d%d ", BUILD, library_build());
    fclose(log);
    while (access("replaced", F_OK) != 0)
        usleep(1000);
    return folder;
}

int poolbench_execute(void *handle, void (*task)(void *), void *arg)
{
    (void)handle;
    task(arg);
    return 0;
}

void poolbench_destroy(void *handle)
{
    (void)handle;
    save_beside("state", "destroyed");
}
#endif
