include(jvm.cmake)
jvm_peer(jvm-tpe SUMMARY "The JDK's ThreadPoolExecutor" CLASS Executor HOME "${java_home}"
         KEYS core max keepalive queue capacity reject FUTURES)
# jvm-forkjoin gets a large stack, because the tree T3 of the uts kernel is 1572 levels deep.
jvm_peer(jvm-forkjoin SUMMARY "The JDK's ForkJoinPool" CLASS ForkJoin HOME "${java_home}"
         OPTION -Xss16m FORK_JOIN FUTURES)

# One jar holds the classes of every JVM peer. CMake visits the jvm-* folders before this one, so
# they have already added their sources.
get_property(sources GLOBAL PROPERTY JVM_SOURCES)
get_property(jars GLOBAL PROPERTY JVM_JARS)
if(NOT sources)
  return()
endif()
include(UseJava)
# Compile for Java 11, because a peer may run on a different JDK than the one that compiles it.
set(CMAKE_JAVA_COMPILE_FLAGS --release 11)
if(POOLBENCH_WERROR)
  # Turn off two warnings: the libraries' jars refer to jars and annotations that we do not need.
  list(APPEND CMAKE_JAVA_COMPILE_FLAGS -Xlint:all,-path,-classfile -Werror)
endif()
add_jar(jvm-classes OUTPUT_NAME jvm OUTPUT_DIR ${PROJECT_BINARY_DIR}/peers INCLUDE_JARS ${jars}
  SOURCES ${sources} Config.java Distribution.java Harness.java Player.java Pool.java
          Settings.java Tally.java Work.java Worker.java
          kernels/Fib.java kernels/Kernel.java kernels/Queens.java kernels/Sort.java
          kernels/Tree.java kernels/Uts.java)
if(POOLBENCH_INSTALL)
  install_jar(jvm-classes DESTINATION ${peers_folder})
endif()
# The Debian package must name the JRE itself. dpkg-shlibdeps skips libjvm.so, which has no version.
set_property(GLOBAL APPEND PROPERTY POOLBENCH_PEER_SUGGESTS default-jre-headless)
