# What other projects see of the library: its headers, and its CMake and pkg-config files.
set(public_headers executor.h future.h hooks.h invoke.h join.h key.h plugin.h pool.h)

# Copy the headers, because using them in place would put all our folders on a user's include path.
foreach(header ${public_headers})
  configure_file(${header} include/pools/${header} COPYONLY)
endforeach()
target_include_directories(poolbench-pools INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>)
include(${CMAKE_CURRENT_LIST_DIR}/exports.cmake)
if(NOT POOLBENCH_INSTALL)
  return()
endif()

include(GNUInstallDirs)
install(TARGETS poolbench-pools EXPORT poolbench-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/poolbench)
install(FILES ${public_headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/poolbench/pools)

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/poolbench)
write_basic_package_version_file(poolbench-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT poolbench-targets NAMESPACE poolbench:: DESTINATION ${package_dir})
install(FILES package/poolbench-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/poolbench-config-version.cmake DESTINATION ${package_dir})

# The pkg-config file uses paths relative to itself, so that --prefix works at install time.
file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(package/poolbench-pools.pc.in poolbench-pools.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/poolbench-pools.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
