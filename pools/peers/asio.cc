// Asio's thread_pool.
#include "pools/plugin.h"

#include <asio/defer.hpp>
#include <asio/thread_pool.hpp>

void *poolbench_create(int workers)
try {
    return new asio::thread_pool(static_cast<std::size_t>(workers));
} catch (const std::exception &) {
    return nullptr;
}

// From outside, defer is post. From a task it queues on the worker itself until that task returns,
// which saves a lock and a wake-up.
int poolbench_execute(void *handle, void (*task)(void *), void *arg)
try {
    asio::defer(*static_cast<asio::thread_pool *>(handle), [task, arg] { task(arg); });
    return 0;
} catch (const std::bad_alloc &) {
    return -1;
}

void poolbench_destroy(void *handle)
{
    auto *pool = static_cast<asio::thread_pool *>(handle);
    pool->join();
    delete pool;
}

const poolbench_description *poolbench_describe(int)
{
    static poolbench_description description;
    description.version = POOLBENCH_PLUGIN_VERSION;
    description.summary = "Asio's thread_pool";
    return &description;
}
