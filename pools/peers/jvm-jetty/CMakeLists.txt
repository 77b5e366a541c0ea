include(../jvm/jvm.cmake)
find_file(POOLBENCH_JETTY_JAR jetty9-util.jar PATH_SUFFIXES share/java
          DOC "The jar of Jetty's QueuedThreadPool")
jvm_peer(jvm-jetty SUMMARY "Jetty's QueuedThreadPool" CLASS Jetty HOME "${java_home}"
         JAR "${POOLBENCH_JETTY_JAR}" KEYS core max keepalive capacity THREADS_FIRST)
