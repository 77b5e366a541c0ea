get_property(peer_rows GLOBAL PROPERTY POOLBENCH_PEER_ROWS)
configure_file(peer_table.c.in peer_table.c @ONLY)

target_sources(harness PRIVATE
  assignments.c
  catalog.c
  ${CMAKE_CURRENT_BINARY_DIR}/peer_table.c
  library.c
  planted.c
  plugin.c
  snapshot.c
  task_source.c
  user_task.c
)

poolbench_plugin(version-1 harness ../tests/version_1_pool.c)
cmake_language(DEFER DIRECTORY .. CALL add_dependencies test-harness-plugins plugin-version-1)
