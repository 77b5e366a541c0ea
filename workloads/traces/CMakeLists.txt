target_sources(workloads PRIVATE
  cell.c
  formats/access_log.c
  formats/csv.c
  formats/gatling.c
  formats/hey.c
  formats/jmeter_csv.c
  formats/jmeter_samples.c
  formats/jmeter_xml.c
  formats/k6.c
  formats/w3c.c
  input.c
  log.c
  recording.c
  skips.c
  stamps.c
  table.c
  trace_builder.c
  trace_file.c
  window.c
)
# libcsv has neither a CMake nor a pkg-config file.
find_library(CSV_LIBRARY csv REQUIRED)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)
target_link_libraries(workloads PRIVATE ${CSV_LIBRARY} PkgConfig::ZLIB)

poolbench_test(reading LIBRARIES workloads)
poolbench_test(formats LIBRARIES workloads PkgConfig::ZLIB)
poolbench_test(properties LIBRARIES workloads)
