# Each folder here holds the adapter of a third-party pool, or of several, and two more files:
#
#   CMakeLists.txt  looks for the pool's library, and calls poolbench_peer whether or not it is there
#   packages        a line for each Debian package that it needs: the name, then a command that
#                   succeeds on any distribution where it is present
add_custom_target(peers)
set(peers_folder ${CMAKE_INSTALL_LIBDIR}/poolbench)

# poolbench_peer(NAME ...) names a pool to poolbench. If it can be built, the target is plugin-NAME.
#
#   SUMMARY text       for 'poolbench list' while the peer is missing and cannot describe itself
#   IF variable        build it only if that is true
#   SOURCES, LIBRARIES of the plug-in
#   STARTUP_MS number  about what each trial spends on starting and warming it, if that is noticeable
#   CODE_FILE name     a file beside the plug-in that holds more of its code
function(poolbench_peer name)
  cmake_parse_arguments(PARSE_ARGV 1 PEER "" "SUMMARY;IF;STARTUP_MS;CODE_FILE" "SOURCES;LIBRARIES")
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS packages)
  file(READ packages lines)
  string(REGEX REPLACE "([^ \n]+)[^\n]*\n*" "\\1 " packages "${lines}")
  string(STRIP "${packages}" packages)
  string(REGEX REPLACE "([\\\\\"])" "\\\\\\1" summary "${PEER_SUMMARY}")
  set(row "\"${name}\", \"${folder}\", \"${packages}\", .summary = \"${summary}\"")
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
  poolbench_plugin(${name} peers ${PEER_SOURCES})
  target_link_libraries(plugin-${name} PRIVATE ${PEER_LIBRARIES})
  set_target_properties(plugin-${name} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(peers plugin-${name})
  if(POOLBENCH_INSTALL)
    install(TARGETS plugin-${name} DESTINATION ${peers_folder})
  endif()
endfunction()

file(GLOB fragments CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(fragment ${fragments})
  get_filename_component(folder ${fragment} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
