# Address and ThreadSanitizer cannot follow the explorer's stacks, and it checks its own heap.
# Fortified longjmp refuses to change stacks, and so does a shadow stack.
add_compile_options(-fno-sanitize=address,thread -U_FORTIFY_SOURCE -fcf-protection=none)
add_link_options(-fno-sanitize=address,thread)

# An atomic whose result is ignored becomes a cast, and atomics.c reads any object as an integer.
set(simulated -include ${CMAKE_CURRENT_SOURCE_DIR}/sim/platform.h -UNDEBUG -Wno-unused-value
              -fno-strict-aliasing)

get_target_property(pool_sources pools SOURCES)
list(TRANSFORM pool_sources PREPEND ${PROJECT_SOURCE_DIR}/pools/)
foreach(port jdk6 jdk8)
  set(source ${PROJECT_SOURCE_DIR}/pools/designs/${port}.c)
  set(mutant ${CMAKE_CURRENT_BINARY_DIR}/mutant_${port}.c)
  add_custom_command(OUTPUT ${mutant} DEPENDS ${source} mutate.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -DPORT=${port} -DSOURCE=${source} -DOUTPUT=${mutant}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/mutate.cmake)
  set_source_files_properties(${mutant} PROPERTIES COMPILE_DEFINITIONS pool_${port}=mutant_${port}
                                                   COMPILE_OPTIONS -Wno-unused-function)
  list(APPEND pool_sources ${mutant})
endforeach()

add_library(simulated-pools OBJECT ${pool_sources})
target_compile_options(simulated-pools PRIVATE ${simulated})
# Editors and clang-tidy should see these files as the real library compiles them.
set_target_properties(simulated-pools PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_library(explorer STATIC
  explorer.c
  cases/admission.c
  cases/detectors.c
  cases/executor.c
  cases/faults.c
  cases/fork_join.c
  cases/futures.c
  cases/rig.c
  cases/shedding.c
  cases/steal.c
  cases/sync.c
  sim/atomics.c
  sim/faults.c
  sim/fiber.c
  sim/memory.c
  sim/scheduler.c
  $<TARGET_OBJECTS:simulated-pools>)
target_compile_options(explorer PRIVATE ${simulated})
target_link_libraries(explorer PUBLIC PkgConfig::GLIB)

add_executable(pool-explore main.c)
target_link_libraries(pool-explore PRIVATE explorer)
set_target_properties(pool-explore PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

poolbench_test(schedules LIBRARIES explorer)
target_compile_definitions(test-explore-schedules PRIVATE EXPLORER="$<TARGET_FILE:pool-explore>")
add_dependencies(test-explore-schedules pool-explore)
