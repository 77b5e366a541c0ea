pkg_check_modules(GIO REQUIRED IMPORTED_TARGET gio-2.0)

add_library(results STATIC
  causes.c
  compare_records.c
  compare_tables.c
  comparison.c
  derived.c
  differences.c
  evidence.c
  fairness.c
  findings.c
  foreign_rows.c
  gate.c
  histogram.c
  ideal_queue.c
  journal.c
  latency_tables.c
  meanings.c
  metrics.c
  overload.c
  page.c
  pool_notes.c
  ranks.c
  remarks.c
  result_builder.c
  result_reader.c
  result_set.c
  result_writer.c
  setup.c
  statistics.c
  symptoms.c
  target.c
  text.c
  tuned.c
  units.c
  verdict.c
)
target_link_libraries(results PUBLIC PkgConfig::GLIB PkgConfig::JSONC m PRIVATE PkgConfig::GIO)

poolbench_test(histogram LIBRARIES results PkgConfig::GIO)
poolbench_test(files LIBRARIES results)
poolbench_test(compare LIBRARIES results)
add_dependencies(test-results-compare poolbench)
poolbench_test(judging LIBRARIES results)
add_dependencies(test-results-judging poolbench)
poolbench_test(remarks LIBRARIES results)
poolbench_test(verdicts LIBRARIES results)
poolbench_test(ideal_queue LIBRARIES results)
poolbench_test(derived LIBRARIES results)
add_subdirectory(exports)
