cmake_minimum_required(VERSION 3.20)
project(poolbench VERSION 0.1.0 LANGUAGES C CXX)

# An unoptimised benchmark gives wrong numbers, so it is never the default.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(POOLBENCH_WERROR "Treat warnings as errors" OFF)
set(POOLBENCH_SANITIZE "" CACHE STRING "Sanitizers to build with: thread, or address,undefined")

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2
                    -Wundef "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(POOLBENCH_WERROR)
  add_compile_options(-Werror)
endif()
if(POOLBENCH_SANITIZE)
  add_compile_options(-g -fsanitize=${POOLBENCH_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${POOLBENCH_SANITIZE})
endif()
include_directories(${PROJECT_SOURCE_DIR})

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(benchmark 1.7.1 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.72)
pkg_check_modules(JSONC REQUIRED IMPORTED_TARGET json-c)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc)
pkg_check_modules(INIH REQUIRED IMPORTED_TARGET inih)

enable_testing()
# poolbench_test(NAME [SOURCES ...] [LIBRARIES ...]) builds tests/NAME.c as the test FOLDER.NAME.
function(poolbench_test name)
  cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES" ${ARGN})
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(target test-${folder}-${name})
  add_executable(${target} tests/${name}.c ${TEST_SOURCES})
  target_link_libraries(${target} PRIVATE ${TEST_LIBRARIES} PkgConfig::GLIB)
  target_compile_definitions(${target} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               BUILD_DIR="${PROJECT_BINARY_DIR}")
  add_test(NAME ${folder}.${name} COMMAND ${target})
  set_tests_properties(${folder}.${name} PROPERTIES TIMEOUT 300)
endfunction()

# poolbench_plugin(NAME FOLDER SOURCE...) builds the plug-in FOLDER/NAME.so in the build tree.
function(poolbench_plugin name folder)
  add_library(plugin-${name} MODULE ${ARGN})
  target_link_libraries(plugin-${name} PRIVATE Threads::Threads)
  set_target_properties(plugin-${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
endfunction()

add_subdirectory(pools)
add_subdirectory(results)
add_subdirectory(plots)
add_subdirectory(workloads)
add_subdirectory(harness)
