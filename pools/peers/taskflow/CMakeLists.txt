# The join needs task groups, which came with Taskflow 4. Debian does not package that version.
find_path(TASKFLOW_INCLUDE_DIR taskflow/core/task_group.hpp)
poolbench_header_peer(taskflow TASKFLOW_INCLUDE_DIR SUMMARY "Taskflow's executor"
                      NEEDS "Taskflow 4's headers, add their folder to CMAKE_INCLUDE_PATH"
                      SOURCES taskflow.cc)
if(TARGET plugin-taskflow)
  set_target_properties(plugin-taskflow PROPERTIES CXX_STANDARD 20)
endif()
