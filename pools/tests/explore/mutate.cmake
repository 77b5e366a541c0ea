# Copies FILE from the folder POOLS to OUTPUT, with each of its mutations behind a run-time switch.
# One build of the pools therefore serves as the real code and as every mutant, even where a header
# is inlined into the scripts.
file(READ ${POOLS}/${FILE} text)

function(mutant name file old new)
  if(NOT file STREQUAL "${FILE}")
    return()
  endif()
  string(FIND "${text}" "${old}" first)
  string(FIND "${text}" "${old}" last REVERSE)
  if(first EQUAL -1 OR NOT first EQUAL last)
    message(FATAL_ERROR "pools/${FILE} must have \"${old}\" exactly once. Update ${name} in "
                        "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/mutants.cmake.")
  endif()
  # Lines must keep their numbers, because the fault test looks call sites up by line.
  string(REPLACE "\n" " " new "${new}")
  string(REPLACE "${old}" "(sim_is_mutant(\"${name}\") ? (${new}) : (${old}))" text "${text}")
  set(text "${text}" PARENT_SCOPE)
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/mutants.cmake)
file(WRITE ${OUTPUT} "#line 1 \"${POOLS}/${FILE}\"\n${text}")
