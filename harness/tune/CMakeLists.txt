# The search behind `poolbench tune`.
target_sources(
  harness
  PRIVATE answer.c answer_simulated.c excerpt.c length.c measured_search.c measurement.c paste.c
          preview.c scenario.c
          search.c search_record.c simulated_periods.c simulated_traffic.c simulation.c sizes.c
          swept_pool.c target_text.c tuning.c)

poolbench_test(command LIBRARIES test-program)
add_dependencies(test-tune-command plugin-faulty)
poolbench_test(simulation LIBRARIES harness)
poolbench_test(ports SOURCES simulation.c LIBRARIES scenario m)
poolbench_test(search LIBRARIES harness)
poolbench_test(targets LIBRARIES harness test-program)
