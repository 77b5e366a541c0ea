# Address and ThreadSanitizer cannot follow the explorer's stacks, and it checks its own heap.
# Fortified longjmp refuses to change stacks, and so does a shadow stack.
add_compile_options(-fno-sanitize=address,thread -U_FORTIFY_SOURCE -fcf-protection=none)
add_link_options(-fno-sanitize=address,thread)

# An atomic whose result is ignored becomes a cast, and atomics.c reads any object as an integer.
set(simulated -include ${CMAKE_CURRENT_SOURCE_DIR}/sim/platform.h -UNDEBUG -Wno-unused-value
              -fno-strict-aliasing)
# A mutant may cause undefined behaviour. A trap fails that run alone, and the explorer goes on.
if(POOLBENCH_SANITIZE MATCHES undefined)
  list(APPEND simulated -fsanitize-undefined-trap-on-error)
endif()

get_target_property(pool_sources pools SOURCES)
list(TRANSFORM pool_sources PREPEND ${PROJECT_SOURCE_DIR}/pools/)

# The mutated copy of a source replaces it, and that of a header comes first in the search path.
set(mutated ${CMAKE_CURRENT_BINARY_DIR}/mutated)
list(APPEND simulated -iquote ${mutated})
function(mutant name file old new)
  set(mutated_files ${mutated_files} ${file} PARENT_SCOPE)
endfunction()
include(mutants.cmake)
list(REMOVE_DUPLICATES mutated_files)
foreach(file ${mutated_files})
  set(source ${PROJECT_SOURCE_DIR}/pools/${file})
  set(copy ${mutated}/pools/${file})
  add_custom_command(OUTPUT ${copy} DEPENDS ${source} mutate.cmake mutants.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -DPOOLS=${PROJECT_SOURCE_DIR}/pools -DFILE=${file} -DOUTPUT=${copy}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/mutate.cmake)
  list(REMOVE_ITEM pool_sources ${source})
  list(APPEND copies ${copy})
endforeach()
# A copy that is no longer kept up to date would hide the real header.
file(GLOB_RECURSE leftovers ${mutated}/*)
list(REMOVE_ITEM leftovers ${copies})
if(leftovers)
  file(REMOVE ${leftovers})
endif()
# A change to the set of copies alters this flag, so that every object is built again.
string(MD5 copies_hash "${copies}")
list(APPEND simulated -DSIM_MUTATED_FILES=${copies_hash})

add_library(simulated-pools OBJECT ${pool_sources} ${copies})
# The compiler reports each plain access to sim/race_hooks.c. The other scripts keep ledgers that
# race on purpose, but those for joins have their results checked in this way. SHELL keeps CMake
# from dropping the flag as a duplicate in a ThreadSanitizer build.
target_compile_options(simulated-pools PRIVATE ${simulated} SHELL:-fsanitize=thread)
set_source_files_properties(cases/fork_join.c PROPERTIES COMPILE_FLAGS -fsanitize=thread)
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
  cases/litmus.c
  cases/rig.c
  cases/ring.c
  cases/shedding.c
  cases/steal.c
  cases/steal_futures.c
  cases/sync.c
  sim/atomics.c
  sim/faults.c
  sim/fiber.c
  sim/history.c
  sim/memory.c
  sim/mutants.c
  sim/order.c
  sim/race_hooks.c
  sim/races.c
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
