# A peer is a third-party pool. Each folder here holds the adapter for one or more peers, and:
#
#   CMakeLists.txt  looks for the pool's library, and calls poolbench_peer even if it is missing.
#   packages        has a line for each Debian package that the peer needs. A line names the
#                   package, and then a command that detects it on any distribution. A peer that
#                   Debian does not package has no such file.
add_custom_target(peers)
if(POLICY CMP0174)
  cmake_policy(SET CMP0174 NEW) # An option of a peer may be given as "".
endif()
set(peers_folder ${CMAKE_INSTALL_LIBDIR}/poolbench)

# poolbench_peer(NAME ...) registers a peer. If the peer can be built, its target is plugin-NAME.
#
#   SUMMARY text        What 'poolbench list' prints if the peer was not built.
#   IF variable         Build the peer only if this variable is true.
#   SOURCES, LIBRARIES  What the plug-in is built from.
#   BUILT file          A plug-in that a custom command builds, in place of SOURCES and LIBRARIES.
#   NEEDS text          What the user must install, for a peer that has no 'packages' file.
#   STARTUP_MS number   About how long each trial takes to start the peer and warm it up.
#   CODE_FILE name      A file beside the plug-in that holds more of the peer's code.
function(poolbench_peer name)
  cmake_parse_arguments(PARSE_ARGV 1 PEER "" "SUMMARY;IF;BUILT;NEEDS;STARTUP_MS;CODE_FILE"
                        "SOURCES;LIBRARIES")
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(packages "${PEER_NEEDS}")
  if(NOT PEER_NEEDS)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS packages)
    file(READ packages lines)
    string(REGEX REPLACE "([^ \n]+)[^\n]*\n*" "\\1 " packages "${lines}")
    string(STRIP "${packages}" packages)
  endif()
  string(REGEX REPLACE "([\\\\\"])" "\\\\\\1" summary "${PEER_SUMMARY}")
  set(row "\"${name}\", \"${folder}\", \"${packages}\", .summary = \"${summary}\"")
  if(PEER_NEEDS)
    string(APPEND row ", .has_own_needs = true")
  endif()
  if(PEER_STARTUP_MS)
    string(APPEND row ", .startup_ns = ${PEER_STARTUP_MS}e6")
  endif()
  if(PEER_CODE_FILE)
    string(APPEND row ", .code_file = \"${PEER_CODE_FILE}\"")
  endif()
  set_property(GLOBAL APPEND_STRING PROPERTY POOLBENCH_PEER_ROWS "    {${row}},\n")

  # Sanitizers cannot see the locking inside libraries that were built without them.
  if(POOLBENCH_SANITIZE OR (DEFINED PEER_IF AND NOT ${PEER_IF}))
    return()
  endif()
  if(PEER_BUILT)
    set(plugin ${PROJECT_BINARY_DIR}/peers/${name}.so)
    add_custom_command(OUTPUT ${plugin} DEPENDS ${PEER_BUILT}
                       COMMAND ${CMAKE_COMMAND} -E copy ${PEER_BUILT} ${plugin})
    add_custom_target(plugin-${name} DEPENDS ${plugin})
    set(installed FILES ${plugin})
  else()
    poolbench_plugin(${name} peers ${PEER_SOURCES})
    target_link_libraries(plugin-${name} PRIVATE ${PEER_LIBRARIES})
    set_target_properties(plugin-${name} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    set(installed TARGETS plugin-${name})
  endif()
  add_dependencies(peers plugin-${name})
  if(POOLBENCH_INSTALL)
    install(${installed} DESTINATION ${peers_folder})
  endif()
endfunction()

# poolbench_header_peer(NAME VARIABLE ...) is poolbench_peer for a header-only library. VARIABLE
# holds the folder of the headers, and is false if they are missing.
function(poolbench_header_peer name headers)
  poolbench_peer(${name} IF ${headers} ${ARGN})
  if(TARGET plugin-${name})
    target_include_directories(plugin-${name} SYSTEM PRIVATE ${${headers}})
    # Reach inline functions and thread-local data directly, as a program that includes the headers
    # would.
    target_compile_options(plugin-${name} PRIVATE -ftls-model=initial-exec
                                                  -fno-semantic-interposition)
    target_link_options(plugin-${name} PRIVATE LINKER:-Bsymbolic)
  endif()
endfunction()

# poolbench_library_version(VARIABLE FILE) identifies a library that cannot report its own version.
# It gives the version of the Debian package that holds the file, or else the file's checksum.
function(poolbench_library_version variable library)
  file(REAL_PATH ${library} library)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${library})
  execute_process(COMMAND dpkg-query --search ${library} OUTPUT_VARIABLE owner ERROR_QUIET)
  if(owner MATCHES "^([^ ]+): ")
    execute_process(COMMAND dpkg-query --show [[--showformat=${Version}]] ${CMAKE_MATCH_1}
                    OUTPUT_VARIABLE version)
  else()
    file(SHA256 ${library} checksum)
    string(SUBSTRING ${checksum} 0 12 checksum)
    set(version "with checksum ${checksum}")
  endif()
  set(${variable} "${version}" PARENT_SCOPE)
endfunction()

file(GLOB fragments CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(fragment ${fragments})
  get_filename_component(folder ${fragment} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
