# The search behind `poolbench tune`.
target_sources(harness PRIVATE answer.c length.c search.c swept_pool.c target_text.c
                               tuning.c)

poolbench_test(command LIBRARIES test-program)
add_dependencies(test-tune-command plugin-faulty)
poolbench_test(search LIBRARIES harness)
poolbench_test(targets LIBRARIES harness test-program)
