/* Preloaded, this library makes a process believe that it runs on a larger machine. FAKE_MACHINE
 * describes that machine in hwloc's synthetic syntax, and FAKE_CPUS gives its number of CPUs. Each
 * thread's affinity mask is remembered but never applied, so times mean nothing. */
#include <dlfcn.h>
#include <hwloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* C has no cast from dlsym's result to a function pointer, so the union stands in for one. */
#define REAL(name)                   \
    ((union {                        \
         void *found;                \
         __typeof__(&(name)) called; \
     }){dlsym(RTLD_NEXT, #name)}     \
         .called)

static _Thread_local cpu_set_t mask;       /* Empty until it is first read. */
static _Thread_local cpu_set_t child_mask; /* For the next thread that this one starts. */
/* The topology that the program itself has described. Only the main thread loads topologies. */
static hwloc_topology_t described;

static int number_in(const char *variable, int absent)
{
    const char *text = getenv(variable);
    return text ? (int)strtol(text, NULL, 10) : absent;
}

static int cpu_count(void)
{
    return number_in("FAKE_CPUS", 64);
}

static cpu_set_t *own_mask(void)
{
    int only = number_in("FAKE_ONLY", -1);
    for (int cpu = CPU_COUNT(&mask) ? 0 : cpu_count(); cpu-- > 0;)
        if (only < 0 || cpu == only)
            CPU_SET(cpu, &mask);
    return &mask;
}

static void keep(cpu_set_t *kept, size_t size, const cpu_set_t *given)
{
    CPU_ZERO(kept);
    memcpy(kept, given, MIN(size, sizeof *kept));
}

int sched_getaffinity(pid_t pid, size_t cpusetsize, cpu_set_t *cpuset)
{
    (void)pid;
    memset(cpuset, 0, cpusetsize);
    memcpy(cpuset, own_mask(), MIN(cpusetsize, sizeof mask));
    return 0;
}

int pthread_getaffinity_np(pthread_t th, size_t cpusetsize, cpu_set_t *cpuset)
{
    (void)th;
    return sched_getaffinity(0, cpusetsize, cpuset);
}

int sched_getcpu(void)
{
    const cpu_set_t *own = own_mask();
    int cpu = 0;
    while (!CPU_ISSET(cpu, own))
        cpu++;
    return cpu;
}

int sched_setaffinity(pid_t pid, size_t cpusetsize, const cpu_set_t *cpuset)
{
    (void)pid;
    keep(&mask, cpusetsize, cpuset);
    if (gettid() != getpid())
        return 0;
    /* The environment carries a mask of one CPU through an exec, as taskset needs. */
    char text[16];
    snprintf(text, sizeof text, "%d", CPU_COUNT(&mask) == 1 ? sched_getcpu() : -1);
    return setenv("FAKE_ONLY", text, 1);
}

long sysconf(int name)
{
    return name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF ? cpu_count()
                                                                        : REAL(sysconf)(name);
}

int pthread_attr_setaffinity_np(pthread_attr_t *attr, size_t cpusetsize, const cpu_set_t *cpuset)
{
    (void)attr;
    keep(&child_mask, cpusetsize, cpuset);
    return 0;
}

struct start {
    void *(*body)(void *), *arg;
    cpu_set_t mask;
};

static void *begin(void *allocated)
{
    struct start start = *(struct start *)allocated;
    free(allocated);
    mask = start.mask;
    return start.body(start.arg);
}

int pthread_create(pthread_t *newthread, const pthread_attr_t *attr, void *(*start_routine)(void *),
                   void *arg)
{
    struct start *start = malloc(sizeof *start);
    if (!start)
        abort();
    *start = (struct start){start_routine, arg, CPU_COUNT(&child_mask) ? child_mask : *own_mask()};
    CPU_ZERO(&child_mask);
    return REAL(pthread_create)(newthread, attr, begin, start);
}

int hwloc_topology_set_synthetic(hwloc_topology_t topology, const char *description)
{
    described = topology;
    return REAL(hwloc_topology_set_synthetic)(topology, description);
}

int hwloc_topology_set_xmlbuffer(hwloc_topology_t topology, const char *buffer, int size)
{
    described = topology;
    return REAL(hwloc_topology_set_xmlbuffer)(topology, buffer, size);
}

int hwloc_topology_load(hwloc_topology_t topology)
{
    if (topology != described && !getenv("HWLOC_SYNTHETIC") && !getenv("HWLOC_XMLFILE")) {
        REAL(hwloc_topology_set_synthetic)(topology, getenv("FAKE_MACHINE"));
        REAL(hwloc_topology_set_flags)(topology, HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM);
    }
    described = NULL;
    return REAL(hwloc_topology_load)(topology);
}
