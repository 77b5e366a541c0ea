include(../jvm/jvm.cmake)
set(POOLBENCH_JDK21 "$ENV{POOLBENCH_JDK21}" CACHE PATH "A JDK 21 or later, for jvm-virtual")
if(POOLBENCH_JDK21)
  # conda keeps the JDK in lib/jvm of its environment.
  set(candidates ${POOLBENCH_JDK21} ${POOLBENCH_JDK21}/lib/jvm)
else()
  file(GLOB installed /usr/lib/jvm/*)
  set(candidates ${java_home} ${installed})
endif()

set(home "")
foreach(candidate ${candidates})
  if(NOT home AND EXISTS ${candidate}/release AND EXISTS ${candidate}/include/jni.h)
    file(STRINGS ${candidate}/release version REGEX "^JAVA_VERSION=")
    string(REGEX MATCH "[0-9]+" version "${version}")
    if(version GREATER_EQUAL 21)
      set(home ${candidate})
    endif()
  endif()
endforeach()
if(POOLBENCH_JDK21 AND NOT home)
  message(FATAL_ERROR "POOLBENCH_JDK21 is ${POOLBENCH_JDK21}, which holds no JDK 21 or later. "
                      "Name the folder that has its file 'release', or pass -DPOOLBENCH_JDK21=")
endif()

jvm_peer(jvm-virtual SUMMARY "A virtual thread for each task (JDK 21 or later)" CLASS Virtual
         HOME "${home}" OPTION --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
         NEEDS "a JDK 21 or later, name its folder in POOLBENCH_JDK21"
         SLEEP_FREES_WORKER SHARES_THREADS FUTURES)
