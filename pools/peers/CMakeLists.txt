# Each folder here holds the adapter of a third-party pool, or of several, and two more files:
#
#   CMakeLists.txt  looks for the pool's library, and calls poolbench_peer whether or not it is there
#   packages        a line for each Debian package that it needs: the name, then a command that
#                   succeeds on any distribution where it is present; absent if Debian has none
add_custom_target(peers)
if(POLICY CMP0174)
  cmake_policy(SET CMP0174 NEW) # An option of a peer may be given as "".
endif()
set(peers_folder ${CMAKE_INSTALL_LIBDIR}/poolbench)

# poolbench_peer(NAME ...) names a pool to poolbench. If it can be built, the target is plugin-NAME.
#
#   SUMMARY text       for 'poolbench list' while the peer is missing and cannot describe itself
#   IF variable        build it only if that is true
#   SOURCES, LIBRARIES of the plug-in
#   BUILT file         in place of those: the plug-in, as the output of a custom command
#   NEEDS text         what to install, if that is not what 'packages' lists
#   STARTUP_MS number  about what each trial spends on starting and warming it, if that is noticeable
#   CODE_FILE name     a file beside the plug-in that holds more of its code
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

# poolbench_header_peer(NAME VARIABLE ...) is the same for a pool that is only headers, in the folder
# that VARIABLE names.
function(poolbench_header_peer name headers)
  poolbench_peer(${name} IF ${headers} ${ARGN})
  if(TARGET plugin-${name})
    target_include_directories(plugin-${name} SYSTEM PRIVATE ${${headers}})
    # As in a program, where its inline functions and thread-local data are reached directly.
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
