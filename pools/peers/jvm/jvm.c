/* Runs a Java pool in a JVM inside the trial's process. jvm.cmake builds this file once for each
 * Java pool, and defines the PEER_ macros. */
#include "pools/managed.h"

#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <jni.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct java_pool {
    struct pool pool;
    jobject object;
    /* Counts the pool's threads, each of which calls `enlist` as it starts. `destroy` waits for all
     * of them. Java's Thread.join is not enough, because it returns while the native thread is
     * still ending. */
    atomic_int enlisted;
    sem_t ended; /* Each enlisted thread posts this from its thread-exit destructor. */
};

/* boot and configure set all these variables before any pool exists. */
static JavaVM *vm;
static pthread_key_t attachment, membership;
static jclass pool_class, config_class, work_class;
static jfieldID longest_task;
static struct managed_ledger ledger;
static struct {
    jmethodID config, create, library, runtime, configure, compilation_ms;
    jmethodID execute, submit, submit_timed, play, call, stop;
    jmethodID prepare_kernel, start_kernel, read_kernel, loop;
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

/* No Java exception is expected, so a pending exception prints its stack trace and ends the trial
 * as a crash. */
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

static void JNICALL enlist(JNIEnv *env, jclass class, jlong handle)
{
    (void)env, (void)class;
    struct java_pool *pool = (struct java_pool *)(uintptr_t)handle;
    pool->enlisted++;
    pthread_setspecific(membership, pool);
}

static void leave_pool(void *pool)
{
    sem_post(&((struct java_pool *)pool)->ended);
}

static jobject JNICALL own_tally(JNIEnv *env, jclass class)
{
    (void)class;
    return (*env)->NewDirectByteBuffer(env, ledger.own_tally(), ledger.tally_size);
}

static void JNICALL ring(JNIEnv *env, jclass class)
{
    (void)env, (void)class;
    ledger.ring(ledger.own_tally());
}

static void JNICALL finish(JNIEnv *env, jclass class, jlong id, jlong size_id, jlong start,
                           jlong end)
{
    (void)env, (void)class;
    ledger.finish((uint64_t)id, (uint64_t)size_id, start, end);
}

static jclass find_class(JNIEnv *env, const char *name)
{
    jclass class = (*env)->FindClass(env, name);
    check(env);
    return (*env)->NewGlobalRef(env, class);
}

static void find_methods(JNIEnv *env)
{
    const JNINativeMethod natives[] = {
        {"run", "(JJ)V", (void *)(uintptr_t)run_native},
        {"enlist", "(J)V", (void *)(uintptr_t)enlist},
        {"finish", "(JJJJ)V", (void *)(uintptr_t)finish},
        {"ownTally", "()Ljava/nio/ByteBuffer;", (void *)(uintptr_t)own_tally},
        {"ring", "()V", (void *)(uintptr_t)ring},
    };
    (*env)->RegisterNatives(env, find_class(env, "poolbench/Harness"), natives,
                            sizeof natives / sizeof *natives);
    pool_class = find_class(env, "poolbench/" PEER_CLASS);
    config_class = find_class(env, "poolbench/Config");
    work_class = find_class(env, "poolbench/Work");
    longest_task = (*env)->GetStaticFieldID(env, work_class, "longestNs", "D");
    methods.config = (*env)->GetMethodID(env, config_class, "<init>", "(JIIJIIZ)V");
    methods.create = (*env)->GetMethodID(env, pool_class, "<init>", "(Lpoolbench/Config;)V");
    methods.library = (*env)->GetStaticMethodID(env, pool_class, "library", "()Ljava/lang/String;");
    methods.runtime = (*env)->GetStaticMethodID(env, pool_class, "runtime",
                                                "(Ljava/lang/String;)Ljava/lang/String;");
    methods.configure = (*env)->GetStaticMethodID(env, pool_class, "configure", "([JD[D[D)V");
    methods.compilation_ms = (*env)->GetStaticMethodID(env, pool_class, "compilationMs", "()J");
    methods.execute = (*env)->GetMethodID(env, pool_class, "executeNative", "(JJ)Z");
    methods.submit = (*env)->GetMethodID(env, pool_class, "submitSeries", "(JJJ)V");
    methods.submit_timed = (*env)->GetMethodID(env, pool_class, "submitTimed", "(JJDDJ)J");
    methods.play = (*env)->GetMethodID(env, pool_class, "play", "(JJJJLjava/nio/ByteBuffer;)Z");
    methods.call = (*env)->GetMethodID(env, pool_class, "call", "(JJI)Z");
    methods.stop = (*env)->GetMethodID(env, pool_class, "stop", "()V");
    if (PEER_FORK_JOIN) {
        methods.prepare_kernel =
            (*env)->GetStaticMethodID(env, pool_class, "prepareKernel", "(Ljava/lang/String;IJ)V");
        methods.start_kernel = (*env)->GetMethodID(env, pool_class, "startKernel", "(JI)V");
        methods.read_kernel = (*env)->GetStaticMethodID(env, pool_class, "readKernel", "()[J");
        methods.loop = (*env)->GetMethodID(env, pool_class, "loop", "(JJJ)J");
    }
    check(env);
}

/* Skips the JVM's destructors at exit, because its threads are still running. */
static void leave_at_once(int status, void *unused)
{
    (void)unused;
    fflush(NULL);
    _exit(status);
}

static const char *boot(void)
{
    if (*PEER_JAR && access(PEER_JAR, R_OK) != 0)
        return "cannot read " PEER_JAR "; install it again";
    Dl_info self;
    char class_path[2 * PATH_MAX + 64];
    dladdr(&vm, &self);
    snprintf(class_path, sizeof class_path, "-Djava.class.path=%.*s/jvm.jar%s",
             (int)(strrchr(self.dli_fname, '/') - self.dli_fname), self.dli_fname,
             *PEER_JAR ? ":" PEER_JAR : "");
    /* Tell the JVM the CPU count. If the JVM counted from a pinned thread, it would see one CPU and
     * never spin. */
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
#ifdef PEER_OPTION
        {PEER_OPTION, NULL},
#endif
    };
    JavaVMInitArgs arguments = {JNI_VERSION_1_8, sizeof options / sizeof *options, options, false};
    void *env;
    if (JNI_CreateJavaVM(&vm, &env, &arguments) != JNI_OK)
        return "the JVM did not start; see its message, and JAVA_TOOL_OPTIONS";
    on_exit(leave_at_once, NULL);
    pthread_key_create(&attachment, detach);
    pthread_key_create(&membership, leave_pool);
    find_methods(env);
    detach(NULL);
    return NULL;
}

static const char *runtime(void)
{
    JNIEnv *env = attach();
    jstring library = (*env)->CallStaticObjectMethod(env, pool_class, methods.library);
    check(env);
    jstring text = (*env)->CallStaticObjectMethod(env, pool_class, methods.runtime, library);
    check(env);
    return (*env)->GetStringUTFChars(env, text, NULL);
}

/* Returns the distribution as an array of doubles, in the layout that Distribution.java reads. */
static jdoubleArray send_distribution(JNIEnv *env, const struct key_distribution *from)
{
    enum { FIELDS = 5 };
    const struct key_class only = {
        .share = 1, .law = {from->shape, from->mean_ns, from->half_width_ns, from->sigma}};
    int count = from->class_count ? from->class_count : 1;
    jdoubleArray array = (*env)->NewDoubleArray(env, count * FIELDS);
    for (int i = 0; i < count; i++) {
        const struct key_class *class = from->class_count ? &from->classes[i] : &only;
        const jdouble fields[FIELDS] = {class->share, class->law.shape, class->law.mean_ns,
                                        class->law.half_width_ns, class->law.sigma};
        (*env)->SetDoubleArrayRegion(env, array, i * FIELDS, FIELDS, fields);
    }
    return array;
}

static void configure(const struct managed_ledger *given, const struct managed_tasks *tasks)
{
    ledger = *given;
    /* Settings.java reads these values in this order. */
    const jlong integers[] = {
        ledger.settled,
        ledger.ring_at,
        ledger.settled_sum,
        ledger.submitted,
        ledger.submitted_sum,
        ledger.rejected,
        ledger.forfeited,
        (jlong)ledger.fingerprint_offset,
        tasks->depth,
        (jlong)tasks->seed,
        (jlong)tasks->class_seed,
    };
    JNIEnv *env = attach();
    jlongArray longs = (*env)->NewLongArray(env, sizeof integers / sizeof *integers);
    (*env)->SetLongArrayRegion(env, longs, 0, sizeof integers / sizeof *integers, integers);
    (*env)->CallStaticVoidMethod(env, pool_class, methods.configure, longs, tasks->steps_per_ns,
                                 send_distribution(env, &tasks->work),
                                 send_distribution(env, &tasks->sleep));
    check(env);
}

static void limit_tasks(double longest_ns)
{
    JNIEnv *env = attach();
    (*env)->SetStaticDoubleField(env, work_class, longest_task, longest_ns);
}

/* Returns whether a JIT compiler thread is running. This asks the kernel, because the JVM reports a
 * compilation only once it has ended. */
static bool is_compiling(void)
{
    glob_t threads;
    bool running = false;
    if (glob("/proc/self/task/*/stat", GLOB_NOSORT, NULL, &threads) != 0)
        return false;
    for (size_t i = 0; i < threads.gl_pathc && !running; i++) {
        char line[64];
        FILE *file = fopen(threads.gl_pathv[i], "re");
        if (!file)
            continue; /* The thread has ended. */
        running = fgets(line, sizeof line, file) && strstr(line, " CompilerThre) R");
        fclose(file);
    }
    globfree(&threads);
    return running;
}

static int64_t await_compiler(void)
{
    enum { POLL_US = 2000 };
    while (is_compiling())
        usleep(POLL_US);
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

static int64_t submit_timed(struct pool *pool, const struct managed_task *task)
{
    JNIEnv *env = attach();
    jlong entered = (*env)->CallLongMethod(env, object_of(pool), methods.submit_timed,
                                           (jlong)task->id, (jlong)task->size_id, task->work_ns,
                                           task->sleep_ns, (jlong)task->called);
    check(env);
    return entered;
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

static bool call(struct pool *pool, uint64_t first, int64_t count, int batch)
{
    JNIEnv *env = attach();
    jboolean right = (*env)->CallBooleanMethod(env, object_of(pool), methods.call, (jlong)first,
                                               (jlong)count, (jint)batch);
    check(env);
    return right;
}

static void prepare_kernel(const char *kernel, int n, uint64_t first_leaf)
{
    JNIEnv *env = attach();
    jstring name = (*env)->NewStringUTF(env, kernel);
    (*env)->CallStaticVoidMethod(env, pool_class, methods.prepare_kernel, name, (jint)n,
                                 (jlong)first_leaf);
    check(env);
    (*env)->DeleteLocalRef(env, name);
}

static void start_kernel(struct pool *pool, uint64_t id, int computations)
{
    JNIEnv *env = attach();
    (*env)->CallVoidMethod(env, object_of(pool), methods.start_kernel, (jlong)id,
                           (jint)computations);
    check(env);
}

static void read_kernel(int64_t *answer, int64_t *joins)
{
    JNIEnv *env = attach();
    jlongArray both = (*env)->CallStaticObjectMethod(env, pool_class, methods.read_kernel);
    check(env);
    (*env)->GetLongArrayRegion(env, both, 0, 1, answer);
    (*env)->GetLongArrayRegion(env, both, 1, 1, joins);
    (*env)->DeleteLocalRef(env, both);
}

static int64_t loop(struct pool *pool, uint64_t first, int64_t count, int64_t grain)
{
    JNIEnv *env = attach();
    jlong elapsed = (*env)->CallLongMethod(env, object_of(pool), methods.loop, (jlong)first,
                                           (jlong)count, (jlong)grain);
    check(env);
    return elapsed;
}

static int create(const struct pool_design *design, const struct pool_config *config,
                  struct pool **created)
{
    struct java_pool *pool = calloc(1, sizeof *pool);
    if (!pool)
        return -ENOMEM;
    sem_init(&pool->ended, 0, 0);
    JNIEnv *env = attach();
    jobject settings = (*env)->NewObject(
        env, config_class, methods.config, (jlong)(uintptr_t)pool, (jint)config->core,
        (jint)config->max, (jlong)config->keepalive_ns, (jint)config->queue, (jint)config->capacity,
        (jboolean)(config->reject == POOL_DISCARD));
    check(env);
    jobject object = (*env)->NewObject(env, pool_class, methods.create, settings);
    check(env);
    (*env)->DeleteLocalRef(env, settings);
    pool->pool = (struct pool){execute, design};
    pool->object = (*env)->NewGlobalRef(env, object);
    (*env)->DeleteLocalRef(env, object);
    *created = &pool->pool;
    return 0;
}

static void destroy(struct pool *pool)
{
    JNIEnv *env = attach();
    (*env)->CallVoidMethod(env, object_of(pool), methods.stop);
    check(env);
    (*env)->DeleteGlobalRef(env, object_of(pool));
    struct java_pool *self = (struct java_pool *)pool;
    for (int left = self->enlisted; left > 0;)
        left -= sem_wait(&self->ended) == 0;
    sem_destroy(&self->ended);
    free(self);
}

static const char *problem(const struct pool_config *config)
{
    if (config->queue == POOL_QUEUE_LIFO)
        return "the JDK has no queue that gives an executor the newest task; use jdk8:queue=lifo";
    if (*PEER_DEFAULTS && (!config->prestart || config->grow != POOL_THREADS_FIRST))
        return "this pool always has " PEER_DEFAULTS;
    return config->reject == POOL_ABORT || config->reject == POOL_DISCARD
               ? NULL
               : "only reject=abort and reject=discard have Java tasks";
}

const struct managed_pool poolbench_managed_pool = {
    .design =
        {
            .summary = PEER_SUMMARY ", running Java tasks",
            .keys = (const char *const[]){PEER_KEYS NULL},
            .abilities = POOL_MANAGED | POOL_SIZED | POOL_THREADS | PEER_ABILITIES,
            .create = create,
            .destroy = destroy,
            .problem = problem,
        },
    .traits = {"Java", PEER_DEFAULTS, PEER_SLEEP_FREES_WORKER, PEER_FORK_JOIN, PEER_SHARES_THREADS},
    .boot = boot,
    .runtime = runtime,
    .configure = configure,
    .await_compiler = await_compiler,
    .limit_tasks = limit_tasks,
    .submit = submit,
    .submit_timed = submit_timed,
    .play = play,
    .call = call,
    .prepare_kernel = prepare_kernel,
    .start_kernel = start_kernel,
    .read_kernel = read_kernel,
    .loop = loop,
};
