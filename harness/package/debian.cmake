# CPack runs this on the staged files, just before it packs them.
set(root ${CPACK_TEMPORARY_DIRECTORY}/usr)

file(GLOB pages ${root}/share/man/man1/*.1)
foreach(page ${pages})
  execute_process(COMMAND gzip -9n ${page} COMMAND_ERROR_IS_FATAL ANY)
endforeach()

# CPACK_DEBIAN_PACKAGE_SHLIBDEPS would make every peer's library a dependency.
# The program runs without them, so they are only suggested.
set(work ${CPACK_TOPLEVEL_DIRECTORY}/shlibdeps)
file(WRITE ${work}/debian/control "")
file(GLOB_RECURSE peers ${root}/*.so)
execute_process(COMMAND dpkg-shlibdeps -O -dDepends ${root}/bin/poolbench -dSuggests ${peers}
                WORKING_DIRECTORY ${work} OUTPUT_VARIABLE fields ERROR_VARIABLE complaints
                RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "dpkg-shlibdeps failed (${status}). Install dpkg-dev, and build against "
                      "libraries from Debian packages.\n${complaints}")
endif()
string(REGEX MATCH "shlibs:Depends=([^\n]*)" line "${fields}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${CMAKE_MATCH_1}")
string(REGEX MATCH "shlibs:Suggests=([^\n]*)" line "${fields}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "${CMAKE_MATCH_1}")
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS ${CPACK_DEBIAN_PACKAGE_SUGGESTS}
            ${CPACK_PEER_SUGGESTS})
