# The search behind `poolbench tune`.
target_sources(harness PRIVATE answer.c candidates.c drawing.c length.c search.c target_text.c
                               tuning.c)
target_sources(results PRIVATE ${PROJECT_SOURCE_DIR}/results/evidence.c
                               ${PROJECT_SOURCE_DIR}/results/target.c
                               ${PROJECT_SOURCE_DIR}/results/tuned.c)
target_sources(plots PRIVATE ${PROJECT_SOURCE_DIR}/plots/figures/tuning.c)

poolbench_test(command LIBRARIES test-program)
add_dependencies(test-tune-command plugin-faulty)
poolbench_test(search LIBRARIES harness)
poolbench_test(targets LIBRARIES harness test-program)
