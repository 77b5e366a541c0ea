find_package(OpenMP COMPONENTS C QUIET)
poolbench_peer(openmp SUMMARY "The compiler's OpenMP: joins and loops only" IF OpenMP_C_FOUND
               SOURCES openmp.c LIBRARIES OpenMP::OpenMP_C)
if(TARGET plugin-openmp)
  target_compile_definitions(plugin-openmp PRIVATE
                             COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
endif()
