/* The OpenMP peers. This file uses LLVM's runtime if LLVM_RUNTIME is 1, and GCC's if it is 0. A
 * pool is an OpenMP team, and the thread that created the pool is one of the team's threads. */
#include "pools/peers/pieces.h"
#include "pools/plugin.h"

#include <dlfcn.h>
#include <omp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct team {
    int threads;
};

enum schedule { STATIC, DYNAMIC, GUIDED, SCHEDULES };

static enum schedule schedule; /* Set before any pool exists. */

/* Starts the team and returns its size, which OMP_THREAD_LIMIT can make smaller than `wanted`. */
static int count_threads(int wanted)
{
    int threads = 0;
#pragma omp parallel num_threads(wanted) reduction(+ : threads)
    threads++;
    return threads;
}

/* Returns whether the loader bound this plug-in to the intended runtime. LLVM's runtime can replace
 * libgomp, even under libgomp's file name. Only LLVM's runtime exports __kmpc_fork_call. */
static bool has_right_runtime(void)
{
    Dl_info bound;
    if (!dladdr((void *)(uintptr_t)omp_get_thread_num, &bound))
        return false;
    void *runtime = dlopen(bound.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    if (!runtime)
        return false;
    bool is_llvm = dlsym(runtime, "__kmpc_fork_call") != NULL;
    dlclose(runtime);
    if (is_llvm != LLVM_RUNTIME)
        fprintf(stderr, "openmp: %s is not %s runtime; check LD_PRELOAD and LD_LIBRARY_PATH\n",
                bound.dli_fname, LLVM_RUNTIME ? "LLVM's" : "GCC's");
    return is_llvm == LLVM_RUNTIME;
}

void *poolbench_create(int workers)
{
    if (!has_right_runtime())
        return NULL;
    omp_set_dynamic(0);
    int threads = count_threads(workers);
    if (threads != workers) {
        fprintf(stderr, "openmp: a team of %d has %d; unset OMP_THREAD_LIMIT\n", workers, threads);
        return NULL;
    }
    struct team *team = malloc(sizeof *team);
    if (team)
        team->threads = threads;
    return team;
}

/* The calling thread runs the task. The team's other threads wait at the barrier that ends the
 * parallel region, and run the OpenMP tasks that poolbench_join creates. */
int poolbench_execute(void *handle, void (*task)(void *), void *arg)
{
#pragma omp parallel num_threads(((struct team *)handle)->threads)
    if (omp_get_thread_num() == 0)
        task(arg);
    return 0;
}

void poolbench_join(void *handle, void (*a)(void *), void *a_arg, void (*b)(void *), void *b_arg)
{
    (void)handle;
    /* firstprivate is the default, but clang 14 crashes unless the called pointer is listed. */
#pragma omp task firstprivate(b)
    b(b_arg);
    /* if (0) runs `a` at once on this thread. `a` must be a task of its own, or a taskwait inside
     * it would also wait for `b`. */
#pragma omp task firstprivate(a) if (0)
    a(a_arg);
#pragma omp taskwait
}

/* Each schedule has its own loop. With schedule(runtime), even a static loop would call the library
 * to get its iterations. */
void poolbench_for(void *handle, uint64_t count, uint64_t grain,
                   void (*body)(void *arg, uint64_t begin, uint64_t end), void *arg)
{
    const struct pieces loop = {count, grain, body, arg};
    const uint64_t end = pieces_count(&loop);
    const struct team *team = handle;
    /* NOLINTNEXTLINE(bugprone-branch-clone): the pragmas differ. */
    if (schedule == STATIC) {
#pragma omp parallel for num_threads(team->threads) schedule(static)
        for (uint64_t index = 0; index < end; index++)
            pieces_run(&loop, index);
    } else if (schedule == DYNAMIC) {
#pragma omp parallel for num_threads(team->threads) schedule(dynamic)
        for (uint64_t index = 0; index < end; index++)
            pieces_run(&loop, index);
    } else {
#pragma omp parallel for num_threads(team->threads) schedule(guided)
        for (uint64_t index = 0; index < end; index++)
            pieces_run(&loop, index);
    }
}

void poolbench_destroy(void *handle)
{
    omp_pause_resource_all(omp_pause_hard); /* Ends the team's threads. */
    free(handle);
}

static const char *configure(const char *key, const char *value)
{
    (void)key;
    static const char *const names[SCHEDULES] = {"static", "dynamic", "guided"};
    for (schedule = STATIC; schedule < SCHEDULES; schedule++)
        if (strcmp(value, names[schedule]) == 0)
            return NULL;
    return "choose static, dynamic or guided";
}

/* Returns a text that names the runtime and the variables that tune it, such as OMP_WAIT_POLICY.
 * Returns NULL if memory is short. */
static const char *describe_runtime(void)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    fprintf(stream, "OpenMP %d of %s", _OPENMP, BUILT_WITH);
    for (char **variable = environ; *variable; variable++)
        if (strncmp(*variable, "OMP_", 4) == 0 || strncmp(*variable, "GOMP_", 5) == 0 ||
            strncmp(*variable, "KMP_", 4) == 0)
            fprintf(stream, " %s", *variable);
    fclose(stream);
    return text;
}

const struct poolbench_description *poolbench_describe(int version)
{
    (void)version;
    static const struct poolbench_key keys[] = {
        {"schedule", "static", "How a loop is shared out: static, dynamic or guided"}, {0}};
    static struct poolbench_description description = {
        .version = POOLBENCH_PLUGIN_VERSION,
        .summary = LLVM_RUNTIME ? "LLVM's OpenMP runtime, libomp: joins and loops only"
                                : "GCC's OpenMP runtime, libgomp: joins and loops only",
        /* LLVM 14's runtime can crash in a task once a second calling thread has ended. */
        .traits = POOLBENCH_FORK_JOIN_ONLY | (LLVM_RUNTIME ? POOLBENCH_ONE_SUBMITTER : 0),
        .keys = keys,
        .configure = configure,
    };
    /* By default, LLVM's runtime gives each new thread every CPU, which would undo the pinning. */
    if (LLVM_RUNTIME)
        setenv("KMP_AFFINITY", "disabled", false);
    description.library = describe_runtime();
    return &description;
}
