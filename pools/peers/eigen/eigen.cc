// Eigen's non-blocking ThreadPool. It has a loop, but no join.
#include "pools/peers/pieces.h"
#include "pools/plugin.h"

#define EIGEN_USE_THREADS
#include <unsupported/Eigen/CXX11/Tensor>
#include <unsupported/Eigen/CXX11/ThreadPool>

#include <string>

namespace
{

// The size of one worker's queue. This is also the pool's safe capacity, because Eigen may put
// every task in the same queue.
constexpr int queue_slots = 1024;
// parallelFor stays on one thread if a loop looks cheap. This cost makes it use every thread.
constexpr double cycles_for_a_piece = 1e6;

} // namespace

void *poolbench_create(int workers)
try {
    return new Eigen::ThreadPool(workers);
} catch (const std::exception &) {
    return nullptr;
}

int poolbench_execute(void *handle, void (*task)(void *), void *arg)
try {
    static_cast<Eigen::ThreadPool *>(handle)->Schedule([task, arg] { task(arg); });
    return 0;
} catch (const std::bad_alloc &) {
    return -1;
}

void poolbench_for(void *handle, uint64_t count, uint64_t grain,
                   void (*body)(void *, uint64_t, uint64_t), void *arg)
{
    auto *pool = static_cast<Eigen::ThreadPool *>(handle);
    const pieces loop{count, grain, body, arg};
    Eigen::ThreadPoolDevice(pool, pool->NumThreads())
        .parallelFor(static_cast<Eigen::Index>(pieces_count(&loop)), {0, 0, cycles_for_a_piece},
                     [&loop](Eigen::Index first, Eigen::Index end) {
                         for (Eigen::Index index = first; index < end; index++)
                             pieces_run(&loop, index);
                     });
}

void poolbench_destroy(void *handle)
{
    delete static_cast<Eigen::ThreadPool *>(handle);
}

const poolbench_description *poolbench_describe(int)
{
    static poolbench_description description;
    description.version = POOLBENCH_PLUGIN_VERSION;
    description.summary = "Eigen's ThreadPool";
    description.traits = POOLBENCH_CALLER_RUNS;
    description.capacity = queue_slots;
#ifdef EIGEN_VERSION_STRING // Eigen 5 defines this macro. Its numeric macros would give "3.5".
    static const std::string library = std::string("Eigen ") + EIGEN_VERSION_STRING;
#else
    static const std::string library = "Eigen " + std::to_string(EIGEN_WORLD_VERSION) + "." +
                                       std::to_string(EIGEN_MAJOR_VERSION) + "." +
                                       std::to_string(EIGEN_MINOR_VERSION);
#endif
    description.library = library.c_str();
    return &description;
}
