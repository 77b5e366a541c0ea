add_library(workloads STATIC)
add_subdirectory(kinds)
add_subdirectory(runtime)
add_subdirectory(tasks)
add_subdirectory(traces)
# The submitting loop is the floor under every pool, and is slower across two cache lines.
set_source_files_properties(runtime/job.c PROPERTIES COMPILE_OPTIONS -falign-loops=32)
pkg_check_modules(NETTLE REQUIRED IMPORTED_TARGET GLOBAL nettle)
target_link_libraries(workloads PUBLIC pools results Threads::Threads m PRIVATE PkgConfig::NETTLE)

poolbench_plugin(zlib-task examples examples/zlib_task.c)
target_link_libraries(plugin-zlib-task PRIVATE PkgConfig::ZLIB)

poolbench_test(awkward LIBRARIES workloads)
poolbench_test(contract LIBRARIES workloads)
poolbench_test(fork_join LIBRARIES workloads)
poolbench_test(sizes LIBRARIES workloads)
poolbench_test(proof LIBRARIES workloads)
poolbench_test(recorder LIBRARIES workloads)
