# Each peer is a plug-in, built if its pool is found. harness/catalog/peers.c lists them.
add_custom_target(peers)
# Sanitizers cannot see the locking inside libraries that were built without them.
if(POOLBENCH_SANITIZE)
  return()
endif()

set(peers_folder ${CMAKE_INSTALL_LIBDIR}/poolbench)
function(poolbench_peer name source)
  poolbench_plugin(${name} peers ${source})
  target_link_libraries(plugin-${name} PRIVATE ${ARGN})
  set_target_properties(plugin-${name} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(peers plugin-${name})
  if(POOLBENCH_INSTALL)
    install(TARGETS plugin-${name} DESTINATION ${peers_folder})
  endif()
endfunction()

poolbench_peer(glib glib.c PkgConfig::GLIB)

pkg_check_modules(LIBUV IMPORTED_TARGET libuv)
if(LIBUV_FOUND)
  poolbench_peer(libuv libuv.c PkgConfig::LIBUV)
endif()

find_package(TBB 2021.6 CONFIG QUIET)
if(TBB_FOUND)
  poolbench_peer(tbb tbb.cc TBB::tbb)
endif()

find_path(ASIO_INCLUDE_DIR asio/thread_pool.hpp)
if(ASIO_INCLUDE_DIR)
  poolbench_peer(asio asio.cc)
  target_include_directories(plugin-asio SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})
  # As in a program, where its inline functions and thread-local data are reached directly.
  target_compile_options(plugin-asio PRIVATE -ftls-model=initial-exec)
  target_link_options(plugin-asio PRIVATE LINKER:-Bsymbolic)
endif()

# Not FindJNI, which wants AWT and so misses a headless JDK.
find_package(Java 11 COMPONENTS Development QUIET)
if(Java_FOUND)
  file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
  get_filename_component(java_home ${javac}/../.. ABSOLUTE)
  set(libjvm ${java_home}/lib/server/libjvm.so)
endif()
if(Java_FOUND AND EXISTS "${libjvm}" AND EXISTS "${java_home}/include/jni.h")
  include(UseJava)
  if(POOLBENCH_WERROR)
    set(CMAKE_JAVA_COMPILE_FLAGS -Xlint:all -Werror)
  endif()
  add_jar(jvm-classes OUTPUT_NAME jvm OUTPUT_DIR ${PROJECT_BINARY_DIR}/peers SOURCES
    jvm/Executor.java jvm/ForkJoin.java jvm/Harness.java jvm/Player.java jvm/Pool.java
    jvm/Settings.java jvm/Tally.java jvm/Work.java)
  if(POOLBENCH_INSTALL)
    install_jar(jvm-classes DESTINATION ${peers_folder})
  endif()
  foreach(name jvm-tpe jvm-forkjoin)
    poolbench_peer(${name} jvm/jvm.c ${libjvm} ${CMAKE_DL_LIBS})
    target_include_directories(plugin-${name} SYSTEM PRIVATE ${java_home}/include
                                                             ${java_home}/include/linux)
    target_compile_definitions(plugin-${name} PRIVATE FORK_JOIN=$<STREQUAL:${name},jvm-forkjoin>)
    add_dependencies(plugin-${name} jvm-classes)
  endforeach()
endif()
