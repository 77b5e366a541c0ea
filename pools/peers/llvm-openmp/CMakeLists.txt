# LLVM's runtime also implements the calls that GCC emits, so either compiler can build this peer.
find_package(OpenMP COMPONENTS C QUIET)
find_library(LLVM_OPENMP_LIBRARY NAMES omp libomp.so.5)
set(found OFF)
if(OpenMP_C_FOUND AND LLVM_OPENMP_LIBRARY)
  set(found ON)
endif()
# Link the library by its path, because -fopenmp would make GCC link libgomp.
poolbench_peer(llvm-openmp SUMMARY "LLVM's OpenMP runtime, libomp: joins and loops only" IF found
               SOURCES ../openmp/openmp.c LIBRARIES ${LLVM_OPENMP_LIBRARY} ${CMAKE_DL_LIBS})
if(TARGET plugin-llvm-openmp)
  poolbench_library_version(version ${LLVM_OPENMP_LIBRARY})
  separate_arguments(flags NATIVE_COMMAND "${OpenMP_C_FLAGS}")
  target_compile_options(plugin-llvm-openmp PRIVATE ${flags})
  target_compile_definitions(plugin-llvm-openmp PRIVATE LLVM_RUNTIME=1
    BUILT_WITH="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}, on libomp ${version}")
endif()
