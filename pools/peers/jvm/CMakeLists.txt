# Not FindJNI, which wants AWT and so misses a headless JDK.
find_package(Java 11 COMPONENTS Development QUIET)
if(Java_FOUND)
  file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
  get_filename_component(java_home ${javac}/../.. ABSOLUTE)
  set(libjvm ${java_home}/lib/server/libjvm.so)
  if(EXISTS "${libjvm}" AND EXISTS "${java_home}/include/jni.h")
    set(jdk_found ON)
  endif()
endif()

function(jvm_peer name summary fork_join)
  poolbench_peer(${name} SUMMARY "${summary}" IF jdk_found STARTUP_MS 900 CODE_FILE jvm.jar
                 SOURCES jvm.c LIBRARIES ${libjvm} ${CMAKE_DL_LIBS})
  if(TARGET plugin-${name})
    target_include_directories(plugin-${name} SYSTEM PRIVATE ${java_home}/include
                                                             ${java_home}/include/linux)
    target_compile_definitions(plugin-${name} PRIVATE FORK_JOIN=${fork_join})
    add_dependencies(plugin-${name} jvm-classes)
  endif()
endfunction()
jvm_peer(jvm-tpe "The JDK's ThreadPoolExecutor" 0)
jvm_peer(jvm-forkjoin "The JDK's ForkJoinPool" 1)
if(NOT TARGET plugin-jvm-tpe)
  return()
endif()

include(UseJava)
if(POOLBENCH_WERROR)
  set(CMAKE_JAVA_COMPILE_FLAGS -Xlint:all -Werror)
endif()
add_jar(jvm-classes OUTPUT_NAME jvm OUTPUT_DIR ${PROJECT_BINARY_DIR}/peers SOURCES
  Executor.java ForkJoin.java Harness.java Player.java Pool.java Settings.java Tally.java Work.java)
if(POOLBENCH_INSTALL)
  install_jar(jvm-classes DESTINATION ${peers_folder})
endif()
# For the Debian package: libjvm.so has no version, so dpkg-shlibdeps passes over it.
set_property(GLOBAL APPEND PROPERTY POOLBENCH_PEER_SUGGESTS default-jre-headless)
