# The shipped suites are compiled in, so that the program runs from anywhere.
file(GLOB suite_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/workloads/suites/*.ini)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${suite_files})
foreach(suite_file ${suite_files})
  get_filename_component(name ${suite_file} NAME_WE)
  file(READ ${suite_file} text)
  string(REGEX REPLACE "([\\\\\"])" "\\\\\\1" text "${text}")
  string(REGEX MATCH "^# ([^\n]*)" first_line "${text}")
  string(REPLACE "\n" "\\n" text "${text}")
  string(APPEND SHIPPED_SUITES "    {\"${name}\", \"${CMAKE_MATCH_1}\", \"${text}\"},\n")
endforeach()
configure_file(plan/shipped_suites.c.in shipped_suites.c @ONLY)

pkg_check_modules(GIO REQUIRED IMPORTED_TARGET gio-2.0)
add_library(harness OBJECT
  ${CMAKE_CURRENT_BINARY_DIR}/shipped_suites.c
  ../workloads/tasks/distribution_text.c
  catalog/catalog.c
  catalog/peers.c
  catalog/plugin.c
  catalog/snapshot.c
  check/batch.c
  check/crowd.c
  check/finding.c
  check/outcome.c
  check/probe.c
  check/properties/concurrency.c
  check/properties/destroy.c
  check/properties/exactly_once.c
  check/properties/idle.c
  check/properties/nesting.c
  check/properties/two_pools.c
  check/properties/wake_up.c
  check/property.c
  check/subject.c
  check/tally.c
  check/watchdog.c
  cli/check.c
  cli/command.c
  cli/compare.c
  cli/describe.c
  cli/export.c
  cli/list.c
  cli/machine.c
  cli/plot.c
  cli/report.c
  cli/run.c
  cli/run_options.c
  cli/selftest.c
  cli/trial.c
  cli/tune.c
  machine/conditions.c
  machine/core_latency.c
  machine/placement.c
  machine/thread_limit.c
  machine/topology.c
  plan/case_pool.c
  plan/plan.c
  plan/resolve.c
  plan/section.c
  plan/spec.c
  plan/suite.c
  plan/value.c
  process/child.c
  run/fitness.c
  run/known_answers.c
  run/launch.c
  run/order.c
  run/progress.c
  run/record.c
  run/resume.c
  run/runner.c
  run/stopping.c
  trial/gbench.cc
  trial/meters.c
  trial/threads.c
  trial/timeline.c
  trial/timings.c
  trial/trial.c
)
target_link_libraries(harness PUBLIC exports plots workloads pools-counting results
                                     benchmark::benchmark PkgConfig::HWLOC PkgConfig::INIH
                                     PkgConfig::GIO ${CMAKE_DL_LIBS})
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}" build_flags)
string(REGEX REPLACE "[\\\\\"]" "" build_flags "${build_flags}")
set_property(SOURCE run/record.c PROPERTY COMPILE_DEFINITIONS
  BUILD_TYPE="${CMAKE_BUILD_TYPE}" BUILD_FLAGS="${build_flags}"
  BUILD_COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}"
  BUILD_SANITIZERS="${POOLBENCH_SANITIZE}")
file(RELATIVE_PATH installed_peers ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/poolbench)
set_property(SOURCE catalog/peers.c PROPERTY COMPILE_DEFINITIONS INSTALLED_PEERS="${installed_peers}")
target_compile_definitions(harness PUBLIC POOLBENCH_VERSION="${PROJECT_VERSION}")

add_executable(poolbench cli/main.c)
target_link_libraries(poolbench PRIVATE harness)
set_target_properties(poolbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# So that a plug-in's calls reach trial/threads.c.
target_link_options(poolbench PRIVATE LINKER:--export-dynamic-symbol=pthread_create
                                      LINKER:--export-dynamic-symbol=thrd_create)
add_dependencies(poolbench peers)
# So that it still finds libraries outside the system's folders once installed.
set_target_properties(poolbench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
add_subdirectory(package)

add_library(test-program STATIC tests/program.c)
target_compile_definitions(test-program PRIVATE BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test-program PUBLIC PkgConfig::GLIB PkgConfig::JSONC)
add_dependencies(test-program poolbench)

foreach(habit REJECTS_HALF REJECTS_HALF_LATER RUNS_HALF_IN_CALLER FORKS_A_HELPER STARTS_A_DAEMON
              COUNTS_CPUS CRASHES)
  poolbench_plugin(awkward-${habit} harness tests/awkward_pool.c)
  target_compile_definitions(plugin-awkward-${habit} PRIVATE HABIT=${habit})
  add_dependencies(test-program plugin-awkward-${habit})
endforeach()

poolbench_test(check LIBRARIES test-program)
poolbench_plugin(faulty harness tests/faulty_pool.c)
add_dependencies(test-harness-check plugin-faulty plugin-described plugin-inline-pool)
# The longest, so that it starts first in a fresh build.
set_tests_properties(harness.check PROPERTIES COST 30)
poolbench_test(child LIBRARIES harness test-program)
poolbench_test(cpu_time LIBRARIES test-program)
poolbench_test(diagnoses LIBRARIES test-program)
poolbench_test(fitness LIBRARIES harness test-program)
poolbench_test(gate LIBRARIES test-program results)
poolbench_test(selftest LIBRARIES harness test-program)
poolbench_test(machine LIBRARIES test-program PkgConfig::HWLOC)
poolbench_test(output LIBRARIES results test-program)
poolbench_test(peers LIBRARIES harness test-program)
poolbench_test(placement LIBRARIES harness)
poolbench_test(plan LIBRARIES harness test-program)
poolbench_test(plugins LIBRARIES test-program)
poolbench_plugin(described harness tests/described_pool.c)
add_dependencies(test-harness-plan plugin-described)
poolbench_plugin(incomplete harness tests/described_pool.c)
target_compile_definitions(plugin-incomplete PRIVATE WITHOUT_DESTROY)
add_dependencies(test-harness-plugins plugin-described plugin-incomplete plugin-mutex-pool)
poolbench_test(rounds LIBRARIES test-program)
poolbench_test(run LIBRARIES test-program)
poolbench_test(snapshot LIBRARIES test-program)
foreach(build 1 2)
  add_library(rebuilt-${build} SHARED tests/rebuilt_pool.c)
  target_compile_definitions(rebuilt-${build} PRIVATE LIBRARY BUILD=${build})
  set_target_properties(rebuilt-${build} PROPERTIES OUTPUT_NAME rebuilt
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/rebuilt-${build})
  poolbench_plugin(rebuilt-${build} harness tests/rebuilt_pool.c)
  target_compile_definitions(plugin-rebuilt-${build} PRIVATE BUILD=${build})
  target_link_libraries(plugin-rebuilt-${build} PRIVATE rebuilt-${build} ${CMAKE_DL_LIBS})
  set_target_properties(plugin-rebuilt-${build} PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                        INSTALL_RPATH "$ORIGIN/../lib")
  add_dependencies(test-harness-snapshot plugin-rebuilt-${build})
endforeach()
poolbench_test(timeline LIBRARIES test-program m)
add_subdirectory(tune)
