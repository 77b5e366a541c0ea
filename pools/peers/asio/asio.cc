// Asio's thread_pool.
#include "pools/plugin.h"

#include <asio/post.hpp>
#include <asio/thread_pool.hpp>
#include <asio/version.hpp>

#include <string>

void *poolbench_create(int workers)
try {
    return new asio::thread_pool(static_cast<std::size_t>(workers));
} catch (const std::exception &) {
    return nullptr;
}

// Use post: defer would hide a task's child from the other workers until that task returns.
int poolbench_execute(void *handle, void (*task)(void *), void *arg)
try {
    asio::post(*static_cast<asio::thread_pool *>(handle), [task, arg] { task(arg); });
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
    static const std::string library = "Asio " + std::to_string(ASIO_VERSION / 100000) + "." +
                                       std::to_string(ASIO_VERSION / 100 % 1000) + "." +
                                       std::to_string(ASIO_VERSION % 100);
    description.library = library.c_str();
    return &description;
}
