# The sources of the pools once more, on the platform of rest.h.
get_target_property(pool_sources pools SOURCES)
list(TRANSFORM pool_sources PREPEND ${PROJECT_SOURCE_DIR}/pools/)
add_library(pools-at-rest OBJECT ${pool_sources})
target_compile_options(pools-at-rest PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/rest.h)
set_target_properties(pools-at-rest PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_library(scenario STATIC rest.c script.c stage.c)
target_link_libraries(scenario PRIVATE pools-at-rest PUBLIC PkgConfig::GLIB Threads::Threads)

add_executable(pool-scenario main.c)
target_link_libraries(pool-scenario PRIVATE scenario)
set_target_properties(pool-scenario PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

foreach(test differences player rest script)
  poolbench_test(${test} LIBRARIES scenario)
endforeach()
add_dependencies(test-scenario-player pool-scenario)
