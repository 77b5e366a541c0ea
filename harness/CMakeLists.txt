add_library(harness OBJECT
  command.c
  commands/compare.c
  commands/machine.c
  placement.c
  topology.c
)
target_link_libraries(harness PUBLIC PkgConfig::GLIB PkgConfig::JSONC PkgConfig::HWLOC)
target_link_libraries(harness PUBLIC results)
target_compile_definitions(harness PUBLIC POOLBENCH_VERSION="${PROJECT_VERSION}")

add_executable(poolbench main.c)
target_link_libraries(poolbench PRIVATE harness)
set_target_properties(poolbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS poolbench)

poolbench_test(placement LIBRARIES harness)
poolbench_test(machine LIBRARIES PkgConfig::JSONC PkgConfig::HWLOC)
add_dependencies(test-harness-machine poolbench)
