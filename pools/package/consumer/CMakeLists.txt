# A sample project that uses the library, which .ci/extended builds. It fetches the library if
# REPOSITORY and TAG are set, and otherwise calls find_package. It fails if poolbench adds other
# targets or changes the project's settings.
cmake_minimum_required(VERSION 3.20)
project(consumer LANGUAGES C)
enable_testing()
add_library(pools INTERFACE) # poolbench must not clash with a user's target of this name.

set(watched CMAKE_BUILD_TYPE CMAKE_C_FLAGS CMAKE_C_FLAGS_RELEASE CMAKE_C_STANDARD
            CMAKE_EXPORT_COMPILE_COMMANDS CMAKE_INSTALL_LIBDIR)
foreach(variable ${watched})
  set(before_${variable} "${${variable}}")
endforeach()

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(poolbench GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${TAG})
  FetchContent_MakeAvailable(poolbench)
  get_directory_property(targets DIRECTORY ${poolbench_SOURCE_DIR}/pools BUILDSYSTEM_TARGETS)
  if(NOT targets STREQUAL "poolbench-pools")
    message(FATAL_ERROR "poolbench added the targets ${targets}")
  endif()
else()
  find_package(poolbench 0.1 REQUIRED)
endif()

foreach(variable ${watched})
  if(NOT "${${variable}}" STREQUAL "${before_${variable}}")
    message(FATAL_ERROR "poolbench changed ${variable} to '${${variable}}'")
  endif()
endforeach()
get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
if(CXX IN_LIST languages OR DEFINED PKG_CONFIG_EXECUTABLE)
  message(FATAL_ERROR "poolbench looked for more than a C compiler and pthreads")
endif()

add_executable(squares ../../examples/squares.c own_names.c)
target_link_libraries(squares PRIVATE poolbench::pools)
install(TARGETS squares)
