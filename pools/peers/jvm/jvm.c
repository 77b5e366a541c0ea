/* The JDK's own pools, in a JVM inside the trial's process. Built once for each, by FORK_JOIN. */
#include "pools/managed.h"

#include <dlfcn.h>
#include <errno.h>
#include <jni.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct java_pool {
    struct pool pool;
    jobject object;
};

/* All set by boot and configure, before any pool exists. */
static JavaVM *vm;
static pthread_key_t attachment;
static jclass pool_class;
static struct managed_books books;
static struct {
    jmethodID create, runtime, configure, compilation_ms, execute, submit, play, destroy;
} methods;

static void detach(void *unused)
{
    (void)unused;
    (*vm)->DetachCurrentThread(vm);
}

static JNIEnv *attach(void)
{
    void *env;
    if ((*vm)->GetEnv(vm, &env, JNI_VERSION_1_8) == JNI_OK)
        return env;
    if ((*vm)->AttachCurrentThreadAsDaemon(vm, &env, NULL) != JNI_OK)
        abort();
    pthread_setspecific(attachment, env);
    return env;
}

/* Nothing here expects an exception, so one ends the trial as a crash, with its trace. */
static void check(JNIEnv *env)
{
    if ((*env)->ExceptionCheck(env)) {
        (*env)->ExceptionDescribe(env);
        _exit(EXIT_FAILURE);
    }
}

static void JNICALL run_native(JNIEnv *env, jclass class, jlong task, jlong arg)
{
    (void)env, (void)class;
    ((pool_task_fn)(uintptr_t)task)((void *)(uintptr_t)arg);
}

static jobject JNICALL own_tally(JNIEnv *env, jclass class)
{
    (void)class;
    return (*env)->NewDirectByteBuffer(env, books.own_tally(), books.tally_size);
}

static void JNICALL ring(JNIEnv *env, jclass class)
{
    (void)env, (void)class;
    books.ring(books.own_tally());
}

static void find_methods(JNIEnv *env)
{
    const JNINativeMethod natives[] = {
        {"run", "(JJ)V", (void *)(uintptr_t)run_native},
        {"ownTally", "()Ljava/nio/ByteBuffer;", (void *)(uintptr_t)own_tally},
        {"ring", "()V", (void *)(uintptr_t)ring},
    };
    jclass harness = (*env)->FindClass(env, "poolbench/Harness");
    check(env);
    (*env)->RegisterNatives(env, harness, natives, sizeof natives / sizeof *natives);
    pool_class = (*env)->NewGlobalRef(env, (*env)->FindClass(env, "poolbench/Pool"));
    check(env);
    methods.create =
        (*env)->GetStaticMethodID(env, pool_class, "create", "(ZIIJIIZ)Lpoolbench/Pool;");
    methods.runtime = (*env)->GetStaticMethodID(env, pool_class, "runtime", "()Ljava/lang/String;");
    methods.configure = (*env)->GetStaticMethodID(env, pool_class, "configure", "([J[D)V");
    methods.compilation_ms = (*env)->GetStaticMethodID(env, pool_class, "compilationMs", "()J");
    methods.execute = (*env)->GetMethodID(env, pool_class, "executeNative", "(JJ)Z");
    methods.submit = (*env)->GetMethodID(env, pool_class, "submitSeries", "(JJJ)V");
    methods.play = (*env)->GetMethodID(env, pool_class, "play", "(JJJJLjava/nio/ByteBuffer;)Z");
    methods.destroy = (*env)->GetMethodID(env, pool_class, "destroy", "()V");
    check(env);
}

/* The JVM's threads are still running at exit, and would meet its destructors. */
static void leave_at_once(int status, void *unused)
{
    (void)unused;
    fflush(NULL);
    _exit(status);
}

static const char *boot(void)
{
    Dl_info self;
    char class_path[PATH_MAX + 64];
    dladdr(&vm, &self);
    snprintf(class_path, sizeof class_path, "-Djava.class.path=%.*s/jvm.jar",
             (int)(strrchr(self.dli_fname, '/') - self.dli_fname), self.dli_fname);
    /* Or it would count the CPUs of whichever pinned thread asks, and its queues would not spin. */
    cpu_set_t allowed;
    char cpus[64];
    sched_getaffinity(0, sizeof allowed, &allowed);
    snprintf(cpus, sizeof cpus, "-XX:ActiveProcessorCount=%d", CPU_COUNT(&allowed));
    /* The serial collector has the cheapest write barrier and runs no thread beside the workers.
     * The heap is touched in advance, so that no timed allocation takes a page fault. */
    JavaVMOption options[] = {
        {class_path, NULL},
        {"-XX:+UseSerialGC", NULL},
        {"-Xms64m", NULL},
        {"-Xmn32m", NULL},
        {"-XX:+AlwaysPreTouch", NULL},
        {"-XX:-UsePerfData", NULL},
        {"-Xrs", NULL},
        {cpus, NULL},
    };
    JavaVMInitArgs arguments = {JNI_VERSION_1_8, sizeof options / sizeof *options, options, false};
    void *env;
    if (JNI_CreateJavaVM(&vm, &env, &arguments) != JNI_OK)
        return "the JVM did not start; see its message, and JAVA_TOOL_OPTIONS";
    on_exit(leave_at_once, NULL);
    pthread_key_create(&attachment, detach);
    find_methods(env);
    detach(NULL);
    return NULL;
}

static const char *runtime(void)
{
    JNIEnv *env = attach();
    jstring text = (*env)->CallStaticObjectMethod(env, pool_class, methods.runtime);
    check(env);
    return (*env)->GetStringUTFChars(env, text, NULL);
}

static void configure(const struct managed_books *given, const struct managed_tasks *tasks)
{
    books = *given;
    /* In the order in which Pool.configure reads them. */
    const jlong integers[] = {
        books.settled,       books.ring_at,  books.settled_sum, books.submitted,
        books.submitted_sum, books.rejected, books.forfeited,   (jlong)books.fingerprint_offset,
        (jlong)tasks->seed,  tasks->depth,   tasks->work.shape, tasks->sleep.shape,
    };
    const jdouble reals[] = {tasks->steps_per_ns, tasks->work.mean_ns, tasks->work.half_width_ns,
                             tasks->sleep.mean_ns, tasks->sleep.half_width_ns};
    JNIEnv *env = attach();
    jlongArray longs = (*env)->NewLongArray(env, sizeof integers / sizeof *integers);
    jdoubleArray doubles = (*env)->NewDoubleArray(env, sizeof reals / sizeof *reals);
    (*env)->SetLongArrayRegion(env, longs, 0, sizeof integers / sizeof *integers, integers);
    (*env)->SetDoubleArrayRegion(env, doubles, 0, sizeof reals / sizeof *reals, reals);
    (*env)->CallStaticVoidMethod(env, pool_class, methods.configure, longs, doubles);
    check(env);
}

static int64_t compilation_ms(void)
{
    JNIEnv *env = attach();
    jlong total = (*env)->CallStaticLongMethod(env, pool_class, methods.compilation_ms);
    check(env);
    return total;
}

static jobject object_of(struct pool *pool)
{
    return ((struct java_pool *)pool)->object;
}

static int execute(struct pool *pool, pool_task_fn task, void *arg)
{
    JNIEnv *env = attach();
    jboolean accepted = (*env)->CallBooleanMethod(env, object_of(pool), methods.execute,
                                                  (jlong)(uintptr_t)task, (jlong)(uintptr_t)arg);
    check(env);
    return accepted ? 0 : -EAGAIN;
}

static void submit(struct pool *pool, struct managed_series series)
{
    JNIEnv *env = attach();
    (*env)->CallVoidMethod(env, object_of(pool), methods.submit, (jlong)series.first,
                           (jlong)series.stride, (jlong)series.count);
    check(env);
}

static bool play(struct pool *pool, struct managed_series series, int64_t spin_ns,
                 int64_t patience_ns, struct managed_trip *trips)
{
    JNIEnv *env = attach();
    jobject buffer = (*env)->NewDirectByteBuffer(env, trips, series.count * (jlong)sizeof *trips);
    jboolean answered =
        (*env)->CallBooleanMethod(env, object_of(pool), methods.play, (jlong)series.first,
                                  (jlong)series.stride, (jlong)spin_ns, (jlong)patience_ns, buffer);
    check(env);
    (*env)->DeleteLocalRef(env, buffer);
    return answered;
}

static int create(const struct pool_design *design, const struct pool_config *config,
                  struct pool **created)
{
    struct java_pool *pool = malloc(sizeof *pool);
    if (!pool)
        return -ENOMEM;
    JNIEnv *env = attach();
    jobject object = (*env)->CallStaticObjectMethod(
        env, pool_class, methods.create, (jboolean)FORK_JOIN, (jint)config->core, (jint)config->max,
        (jlong)config->keepalive_ns, (jint)config->queue, (jint)config->capacity,
        (jboolean)(config->reject == POOL_DISCARD));
    check(env);
    *pool = (struct java_pool){{execute, design}, (*env)->NewGlobalRef(env, object)};
    (*env)->DeleteLocalRef(env, object);
    *created = &pool->pool;
    return 0;
}

static void destroy(struct pool *pool)
{
    JNIEnv *env = attach();
    (*env)->CallVoidMethod(env, object_of(pool), methods.destroy);
    check(env);
    (*env)->DeleteGlobalRef(env, object_of(pool));
    free(pool);
}

static const char *problem(const struct pool_config *config)
{
    return config->reject == POOL_ABORT || config->reject == POOL_DISCARD
               ? NULL
               : "only reject=abort and reject=discard have Java tasks";
}

const struct managed_pool poolbench_managed_pool = {
    .design =
        {
#if FORK_JOIN
            .summary = "The installed JDK's ForkJoinPool, running Java tasks",
            .keys = (const char *const[]){NULL},
            .abilities = POOL_MANAGED | POOL_SIZED | POOL_THREADS,
#else
            .summary = "The installed JDK's ThreadPoolExecutor, running Java tasks",
            .keys = (const char *const[]){"core", "max", "keepalive", "queue", "capacity", "reject",
                                          NULL},
            .abilities = POOL_MANAGED | POOL_SIZED | POOL_THREADS | POOL_BOUNDED | POOL_GROWS,
#endif
            .create = create,
            .destroy = destroy,
            .problem = problem,
        },
    .traits =
        {
            .language = "Java",
            .shapes = 1 << KEY_CONSTANT | 1 << KEY_EXPONENTIAL | 1 << KEY_UNIFORM,
            .longest_warm_up_ns = 4000000000,
        },
    .boot = boot,
    .runtime = runtime,
    .configure = configure,
    .compilation_ms = compilation_ms,
    .submit = submit,
    .play = play,
};
