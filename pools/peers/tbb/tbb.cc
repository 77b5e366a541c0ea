// oneTBB. Tasks run in an arena that reserves no slot for the submitter, so the submitter never
// runs them. Loops run in a second arena of the same size, in which the caller is one of the
// threads.
#include "pools/peers/pieces.h"
#include "pools/plugin.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <oneapi/tbb/version.h>

#include <memory>
#include <mutex>
#include <pthread.h>
#include <string>

namespace
{

// oneTBB fixes its hard limit on threads when the first arena starts. The limit is this number,
// unless a global_control allows more at that moment.
constexpr int least_thread_limit = 256;

struct Pool {
    explicit Pool(int count) : workers(count), arena(count, 0), loop_arena(count)
    {
    }

    const int workers;
    tbb::task_arena arena;
    tbb::task_arena loop_arena; // Costs nothing until its first loop.
    tbb::task_group group;
    // All joins share this context, because making one is a large part of a join's cost.
    tbb::task_group_context joins{tbb::task_group_context::isolated};
};

// Returns the system's default stack size, which the other pools use. oneTBB's default is 4 MiB.
std::size_t default_stack_size()
{
    pthread_attr_t attributes;
    std::size_t size = 0;
    pthread_attr_init(&attributes);
    pthread_attr_getstacksize(&attributes, &size);
    pthread_attr_destroy(&attributes);
    return size;
}

// All arenas share one set of worker threads. By default oneTBB starts one worker fewer than there
// are CPUs, so a global_control raises the limit to the total that our pools want.
struct Workers {
    std::mutex mutex; // Guards the rest.
    int wanted = 0;
    std::unique_ptr<tbb::global_control> limit;
    tbb::task_scheduler_handle scheduler;
    const tbb::global_control stack{tbb::global_control::thread_stack_size, default_stack_size()};
} shared;

void change_workers(int change)
{
    std::lock_guard<std::mutex> guard(shared.mutex);
    if (shared.wanted == 0)
        shared.scheduler = tbb::task_scheduler_handle(tbb::attach());
    shared.wanted += change;
    if (shared.wanted > 0) {
        shared.limit = std::make_unique<tbb::global_control>(
            tbb::global_control::max_allowed_parallelism, shared.wanted + 1);
        return;
    }
    shared.limit.reset();
    tbb::finalize(shared.scheduler, std::nothrow); // Joins the workers.
}

// The pool whose task this thread is running.
__attribute__((tls_model("initial-exec"))) thread_local const Pool *current;

} // namespace

void *poolbench_create(int workers)
try {
    // For a large pool, ask for twice the workers while the arena starts. The hard limit then
    // leaves room for a second pool of this size.
    int room = 2 * workers < least_thread_limit ? 0 : workers;
    change_workers(workers + room);
    auto *pool = new Pool(workers);
    pool->arena.initialize();
    if (room > 0)
        change_workers(-room);
    return pool;
} catch (const std::exception &) {
    return nullptr;
}

int poolbench_execute(void *handle, void (*task)(void *), void *arg)
try {
    auto *pool = static_cast<Pool *>(handle);
    auto call = [pool, task, arg] {
        current = pool;
        task(arg);
        current = nullptr;
    };
    // Inside a task, use run(). It pushes on the worker's own deque, which is several times cheaper
    // than enqueue().
    if (current == pool)
        pool->group.run(call);
    else
        pool->arena.enqueue(pool->group.defer(call));
    return 0;
} catch (const std::bad_alloc &) {
    return -1;
}

void poolbench_join(void *handle, void (*a)(void *), void *a_arg, void (*b)(void *), void *b_arg)
{
    // parallel_invoke spawns its first function and runs the last one itself.
    tbb::parallel_invoke([=] { b(b_arg); }, [=] { a(a_arg); }, static_cast<Pool *>(handle)->joins);
}

void poolbench_for(void *handle, uint64_t count, uint64_t grain,
                   void (*body)(void *, uint64_t, uint64_t), void *arg)
{
    const pieces loop{count, grain, body, arg};
    static_cast<Pool *>(handle)->loop_arena.execute([&loop] {
        tbb::parallel_for(uint64_t{0}, pieces_count(&loop),
                          [&loop](uint64_t index) { pieces_run(&loop, index); });
    });
}

void poolbench_destroy(void *handle)
{
    auto *pool = static_cast<Pool *>(handle);
    int workers = pool->workers;
    pool->arena.execute([pool] { pool->group.wait(); });
    delete pool;
    change_workers(-workers);
}

const poolbench_description *poolbench_describe(int)
{
    static poolbench_description description;
    description.version = POOLBENCH_PLUGIN_VERSION;
    description.summary = "oneTBB's task arena: enqueue from outside, task_group::run from a task";
    static const std::string library = std::string("oneTBB ") + TBB_runtime_version() +
                                       ", interface " +
                                       std::to_string(TBB_runtime_interface_version());
    description.library = library.c_str();
    return &description;
}
