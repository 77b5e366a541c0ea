pkg_check_modules(GIO REQUIRED IMPORTED_TARGET gio-2.0)

add_library(results STATIC
  base/text.c
  base/units.c
  explain/causes.c
  explain/caveats.c
  explain/differences.c
  explain/pitfalls.c
  explain/summary.c
  explain/symptoms.c
  file/builder.c
  file/gbench_import.c
  file/journal.c
  file/reader.c
  file/writer.c
  model/histogram.c
  model/metrics.c
  model/result_set.c
  model/setup.c
  print/compare_records.c
  print/compare_tables.c
  print/latency_tables.c
  print/page.c
  print/wording.c
  stats/comparison.c
  stats/derived.c
  stats/fairness.c
  stats/gate.c
  stats/ideal_queue.c
  stats/meanings.c
  stats/overload.c
  stats/ranks.c
  stats/sequential_test.c
  stats/statistics.c
  stats/target.c
  stats/tuned.c
  stats/verdict.c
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
add_subdirectory(print/exports)
