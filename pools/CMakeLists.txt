add_library(pools STATIC
  pool.c
  executor.c
  future.c
  hooks.c
  inline.c
  invoke.c
  jdk6.c
  jdk6_future.c
  jdk8.c
  jdk8_future.c
  settings.c
  single.c
  spawn.c
  task.c
  queues/array.c
  queues/handoff.c
  queues/linked.c
  queues/spares.c
  steal/ring.c
  steal/search.c
  steal/staff.c
  steal/steal.c
  sync/crew.c
  sync/lock.c
  sync/parker.c)
set_target_properties(pools PROPERTIES POSITION_INDEPENDENT_CODE ON OUTPUT_NAME poolbench-pools)
# Without this, position-independent code may not inline a public function into its own file.
target_compile_options(pools PRIVATE -fno-semantic-interposition)
target_include_directories(pools INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/poolbench>)
target_link_libraries(pools PUBLIC Threads::Threads)

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/poolbench)
write_basic_package_version_file(poolbench-config-version.cmake COMPATIBILITY SameMinorVersion)
# The pkg-config file finds the headers from its own place, so that --prefix works at install time.
file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(package/poolbench-pools.pc.in poolbench-pools.pc @ONLY)
install(TARGETS pools EXPORT poolbench-targets)
install(FILES executor.h future.h hooks.h invoke.h key.h plugin.h pool.h
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/poolbench/pools)
install(EXPORT poolbench-targets NAMESPACE poolbench:: DESTINATION ${package_dir})
install(FILES package/poolbench-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/poolbench-config-version.cmake DESTINATION ${package_dir})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/poolbench-pools.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

add_subdirectory(counting)
add_subdirectory(peers)

add_executable(example-squares examples/squares.c)
target_link_libraries(example-squares PRIVATE pools)
poolbench_plugin(mutex-pool examples examples/mutex_pool.c)
poolbench_plugin(inline-pool examples examples/inline_pool.c)

foreach(test contract example executor futures hooks invoke locks queues setters steal)
  poolbench_test(${test} LIBRARIES pools)
endforeach()
add_dependencies(test-pools-example example-squares)
foreach(symbol pthread_create pthread_join pthread_tryjoin_np malloc aligned_alloc)
  target_link_options(test-pools-contract PRIVATE LINKER:--wrap=${symbol})
endforeach()

add_subdirectory(tests/scenario)
add_executable(pool-soak tests/soak.c)
target_link_libraries(pool-soak PRIVATE pools PkgConfig::GLIB)
set_target_properties(pool-soak PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_test(NAME pools.soak COMMAND pool-soak --tasks 300000)
add_subdirectory(tests/explore)
