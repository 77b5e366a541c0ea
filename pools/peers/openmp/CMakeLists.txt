set(summary "GCC's OpenMP runtime, libgomp: joins and loops only")
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  find_package(OpenMP COMPONENTS C QUIET)
  poolbench_peer(openmp SUMMARY ${summary} IF OpenMP_C_FOUND
                 SOURCES openmp.c LIBRARIES OpenMP::OpenMP_C ${CMAKE_DL_LIBS})
  if(TARGET plugin-openmp)
    target_compile_definitions(plugin-openmp PRIVATE LLVM_RUNTIME=0
                               BUILT_WITH="GNU ${CMAKE_C_COMPILER_VERSION}")
  endif()
  return()
endif()

# Clang cannot emit calls to libgomp, so GCC builds this one peer.
find_program(OPENMP_GCC gcc)
set(built ${CMAKE_CURRENT_BINARY_DIR}/openmp.so)
if(OPENMP_GCC)
  execute_process(COMMAND ${OPENMP_GCC} -dumpfullversion OUTPUT_VARIABLE version
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  add_custom_command(OUTPUT ${built} VERBATIM
    DEPENDS openmp.c ../pieces.h ${PROJECT_SOURCE_DIR}/pools/plugin.h
    COMMAND ${OPENMP_GCC} -O2 -fopenmp -fPIC -shared -I${PROJECT_SOURCE_DIR} -D_GNU_SOURCE
            -DLLVM_RUNTIME=0 "-DBUILT_WITH=\"GNU ${version}\""
            ${CMAKE_CURRENT_SOURCE_DIR}/openmp.c -ldl -o ${built})
endif()
poolbench_peer(openmp SUMMARY ${summary} IF OPENMP_GCC BUILT ${built})
