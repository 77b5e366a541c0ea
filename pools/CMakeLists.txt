# The target has a long name, so that it does not clash with a target of a project that embeds ours.
add_library(poolbench-pools STATIC
  designs/designs.c
  designs/inline.c
  designs/jdk6.c
  designs/jdk6_future.c
  designs/jdk8.c
  designs/jdk8_future.c
  designs/single.c
  designs/spawn.c
  designs/steal/bias.c
  designs/steal/futures.c
  designs/steal/join.c
  designs/steal/join_stack.c
  designs/steal/loop.c
  designs/steal/ring.c
  designs/steal/search.c
  designs/steal/steal.c
  designs/steal/submit.c
  designs/steal/thief.c
  designs/steal/victims.c
  designs/steal/work.c
  designs/steal/workers.c
  executor/executor.c
  executor/fork_join.c
  executor/future.c
  executor/hooks.c
  executor/invoke.c
  executor/settings.c
  executor/stand_in.c
  executor/task.c
  pool.c
  queues/array.c
  queues/free_list.c
  queues/handoff.c
  queues/linked.c
  queues/shedding.c
  sync/lock.c
  sync/parker.c
  sync/thread_group.c
)
add_library(poolbench::pools ALIAS poolbench-pools)
set_target_properties(poolbench-pools PROPERTIES C_STANDARD 11 POSITION_INDEPENDENT_CODE ON
                                                 EXPORT_NAME pools)
target_compile_definitions(poolbench-pools PRIVATE _GNU_SOURCE)
# Without this option, position-independent code cannot inline a public function even within its
# file.
target_compile_options(poolbench-pools PRIVATE -fno-semantic-interposition)
target_include_directories(poolbench-pools BEFORE PRIVATE ${PROJECT_SOURCE_DIR})
find_package(Threads REQUIRED)
target_link_libraries(poolbench-pools PUBLIC Threads::Threads)
include(package/package.cmake)
if(POOLBENCH_BUILD STREQUAL "library")
  return()
endif()

add_library(pools ALIAS poolbench-pools)
if(POOLBENCH_BUILD STREQUAL "all")
  add_subdirectory(counting)
  add_subdirectory(peers)
endif()

add_executable(example-squares examples/squares.c)
target_link_libraries(example-squares PRIVATE pools)
poolbench_plugin(mutex-pool examples examples/mutex_pool.c)
poolbench_plugin(inline-pool examples examples/inline_pool.c)

foreach(test contract example executor futures hooks invoke setters shedding)
  poolbench_test(${test} LIBRARIES pools)
endforeach()
# These tests call functions that the archive does not export, so they link its objects.
set(internals $<TARGET_OBJECTS:poolbench-pools>)
foreach(test admission fork_join locks queues steal)
  poolbench_test(${test} SOURCES ${internals} LIBRARIES Threads::Threads)
endforeach()
if(POOLBENCH_BUILD STREQUAL "all")
  poolbench_test(sharing LIBRARIES pools-counting pools)
endif()
add_dependencies(test-pools-example example-squares)
foreach(symbol pthread_create pthread_join pthread_tryjoin_np malloc aligned_alloc)
  target_link_options(test-pools-contract PRIVATE LINKER:--wrap=${symbol})
endforeach()

if(POOLBENCH_SANITIZE)
  set(sanitizer_flag -fsanitize=${POOLBENCH_SANITIZE})
endif()
add_test(NAME pools.exports
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/tests/exports.sh $<TARGET_FILE:poolbench-pools>
                 ${CMAKE_CURRENT_BINARY_DIR}/include ${CMAKE_NM} ${CMAKE_C_COMPILER}
                 "${sanitizer_flag}")

add_subdirectory(tests/scenario)
add_executable(pool-soak tests/soak.c ${internals})
target_link_libraries(pool-soak PRIVATE Threads::Threads PkgConfig::GLIB)
set_target_properties(pool-soak PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_test(NAME pools.soak COMMAND pool-soak --tasks 300000)
add_subdirectory(tests/explore)
