# Every JVM peer's folder includes this file. It avoids FindJNI, which requires AWT and so does not
# find a headless JDK.
find_package(Java 11 COMPONENTS Development QUIET)
if(Java_FOUND)
  file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
  get_filename_component(java_home ${javac}/../.. ABSOLUTE)
endif()

# jvm_peer(NAME ...) is poolbench_peer for a subclass of Pool.java.
#
#   CLASS name           The subclass. Its source is name.java, in the calling folder.
#   HOME folder          The JDK that runs the peer.
#   JAR file             The pool's library, if the pool is not part of the JDK.
#   OPTION text          An extra option for the JVM.
#   KEYS names           The keys of pool_keys that the pool honours.
#   THREADS_FIRST        The pool starts its core threads at once, and grows before it queues.
#   FORK_JOIN            The class has ForkJoin.java's methods for kernels and loops.
#   FUTURES              The class's method `service` returns the pool as an ExecutorService.
#   SLEEP_FREES_WORKER   Sets that trait of struct managed_traits, in managed.h.
#   SHARES_THREADS       Sets that trait of struct managed_traits, in managed.h.
function(jvm_peer name)
  cmake_parse_arguments(PARSE_ARGV 1 PEER
                        "THREADS_FIRST;FORK_JOIN;FUTURES;SLEEP_FREES_WORKER;SHARES_THREADS"
                        "SUMMARY;CLASS;HOME;JAR;OPTION;NEEDS" "KEYS")
  set(libjvm ${PEER_HOME}/lib/server/libjvm.so)
  set(found OFF)
  if(Java_FOUND AND EXISTS "${libjvm}" AND EXISTS "${PEER_HOME}/include/jni.h"
     AND (NOT DEFINED PEER_JAR OR EXISTS "${PEER_JAR}"))
    set(found ON)
  endif()
  poolbench_peer(${name} SUMMARY "${PEER_SUMMARY}" IF found STARTUP_MS 700 CODE_FILE jvm.jar
                 NEEDS "${PEER_NEEDS}"
                 SOURCES ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/jvm.c
                 LIBRARIES ${libjvm} ${CMAKE_DL_LIBS})
  if(NOT TARGET plugin-${name})
    return()
  endif()

  set(defaults "")
  if(PEER_THREADS_FIRST)
    set(defaults "prestart=yes,grow=threads-first")
    list(APPEND PEER_KEYS prestart grow)
  endif()
  set(abilities 0)
  if("capacity" IN_LIST PEER_KEYS)
    set(abilities "(POOL_BOUNDED|POOL_GROWS)")
  endif()
  if(PEER_FUTURES)
    set(abilities "(${abilities}|POOL_FUTURES)")
  endif()
  list(TRANSFORM PEER_KEYS REPLACE ".+" "\"\\0\",")
  string(JOIN "" keys ${PEER_KEYS})
  target_compile_definitions(plugin-${name} PRIVATE
    PEER_CLASS="${PEER_CLASS}" PEER_SUMMARY="${PEER_SUMMARY}" PEER_JAR="${PEER_JAR}"
    PEER_KEYS=${keys} PEER_DEFAULTS="${defaults}"
    PEER_ABILITIES=${abilities} PEER_FORK_JOIN=$<BOOL:${PEER_FORK_JOIN}>
    PEER_SLEEP_FREES_WORKER=$<BOOL:${PEER_SLEEP_FREES_WORKER}>
    PEER_SHARES_THREADS=$<BOOL:${PEER_SHARES_THREADS}>)
  if(PEER_OPTION)
    target_compile_definitions(plugin-${name} PRIVATE PEER_OPTION="${PEER_OPTION}")
  endif()
  target_include_directories(plugin-${name} SYSTEM PRIVATE ${PEER_HOME}/include
                                                           ${PEER_HOME}/include/linux)
  add_dependencies(plugin-${name} jvm-classes)
  set_property(GLOBAL APPEND PROPERTY JVM_SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/${PEER_CLASS}.java)
  set_property(GLOBAL APPEND PROPERTY JVM_JARS ${PEER_JAR})
endfunction()
