// Taskflow's executor, without task graphs.
#include "pools/peers/pieces.h"
#include "pools/plugin.h"

#include <taskflow/algorithm/for_each.hpp>
#include <taskflow/taskflow.hpp>

#include <string>

void *poolbench_create(int workers)
try {
    return new tf::Executor(static_cast<std::size_t>(workers));
} catch (const std::exception &) {
    return nullptr;
}

int poolbench_execute(void *handle, void (*task)(void *), void *arg)
try {
    static_cast<tf::Executor *>(handle)->silent_async([task, arg] { task(arg); });
    return 0;
} catch (const std::bad_alloc &) {
    return -1;
}

void poolbench_join(void *handle, void (*a)(void *), void *a_arg, void (*b)(void *), void *b_arg)
{
    tf::TaskGroup group = static_cast<tf::Executor *>(handle)->task_group();
    group.silent_async([b, b_arg] { b(b_arg); });
    a(a_arg);
    group.corun();
}

void poolbench_for(void *handle, uint64_t count, uint64_t grain,
                   void (*body)(void *, uint64_t, uint64_t), void *arg)
{
    const pieces loop{count, grain, body, arg};
    auto task = tf::make_for_each_index_task(uint64_t{0}, pieces_count(&loop), uint64_t{1},
                                             [&loop](uint64_t index) { pieces_run(&loop, index); });
    static_cast<tf::Executor *>(handle)->async(task).get();
}

void poolbench_destroy(void *handle)
{
    delete static_cast<tf::Executor *>(handle); // Waits for every task.
}

const poolbench_description *poolbench_describe(int)
{
    static poolbench_description description;
    description.version = POOLBENCH_PLUGIN_VERSION;
    description.summary = "Taskflow's executor";
    static const std::string library = std::string("Taskflow ") + tf::version();
    description.library = library.c_str();
    return &description;
}
