# Result files in the formats of other tools.
add_library(exports STATIC distributions.c export.c trackers.c perfetto.c trials.c)
target_link_libraries(exports PUBLIC results)

poolbench_test(formats LIBRARIES exports test-program)
