target_sources(workloads PRIVATE
  recording.c
  window.c
)
# The reader of recorded traffic. libcsv has neither a CMake nor a pkg-config file.
find_library(CSV_LIBRARY csv REQUIRED)
target_sources(workloads PRIVATE cell.c columns.c formats/jmeter.c stamps.c table.c trace_file.c)
target_link_libraries(workloads PRIVATE ${CSV_LIBRARY})

poolbench_test(reading LIBRARIES workloads)
poolbench_test(properties LIBRARIES workloads)
