include(../jvm/jvm.cmake)
find_file(POOLBENCH_TOMCAT_JAR tomcat10-embed-core.jar PATH_SUFFIXES share/java
          DOC "The jar of Tomcat's executor")
jvm_peer(jvm-tomcat SUMMARY "Tomcat's executor" CLASS Tomcat HOME "${java_home}"
         JAR "${POOLBENCH_TOMCAT_JAR}" KEYS core max keepalive capacity THREADS_FIRST FUTURES)
