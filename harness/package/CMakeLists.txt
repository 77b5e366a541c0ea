# The installed program and its Debian package. The library and the peers install themselves.
poolbench_test(manual LIBRARIES test-program)
target_compile_definitions(test-package-manual PRIVATE CMAKE="${CMAKE_COMMAND}")
# Part of the project that tries the installed library; it is here for the compilers and linters.
add_library(consumer-own-names OBJECT ${PROJECT_SOURCE_DIR}/pools/package/consumer/own_names.c)
if(NOT POOLBENCH_INSTALL)
  return()
endif()

install(TARGETS poolbench)
# The program has the suites compiled in. These are to copy and edit.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/workloads/suites
        DESTINATION ${CMAKE_INSTALL_DATADIR}/poolbench)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ ${PROJECT_SOURCE_DIR}/pools/examples
                  ${PROJECT_SOURCE_DIR}/workloads/examples
        DESTINATION ${CMAKE_INSTALL_DOCDIR})

# Written while installing, so that a build never has to run the program.
if(NOT CMAKE_CROSSCOMPILING)
  install(CODE "set(PROGRAM [[$<TARGET_FILE:poolbench>]])
                set(OUTPUT [[${CMAKE_CURRENT_BINARY_DIR}/poolbench.1]])
                include([[${CMAKE_CURRENT_SOURCE_DIR}/manual.cmake]])")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/poolbench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
                                                GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian.cmake)
# Whoever hands the package on should give their own name and address.
set(CPACK_PACKAGE_CONTACT "Local build of poolbench <nobody@example.invalid>"
    CACHE STRING "The maintainer of the Debian package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "benchmark and comparison suite for thread pools")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "poolbench measures which thread-pool design is better for a given workload on
this machine, and by how much. The package also holds its pools as a static C
library, with headers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot, fonts-dejavu-core")
# What the peers need that dpkg-shlibdeps cannot see.
get_property(CPACK_PEER_SUGGESTS GLOBAL PROPERTY POOLBENCH_PEER_SUGGESTS)
include(CPack)
