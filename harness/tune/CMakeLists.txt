target_sources(harness PRIVATE
  candidate.c
  findings.c
  findings_record.c
  findings_text.c
  length.c
  measurement.c
  outliers.c
  paste.c
  preview.c
  search.c
  sequential_test.c
  sizes.c
  target_text.c
  tuning.c
)

poolbench_test(command LIBRARIES test-program)
add_dependencies(test-tune-command plugin-faulty)
poolbench_test(overload LIBRARIES test-program)
poolbench_test(search LIBRARIES harness)
poolbench_test(targets LIBRARIES harness test-program)
