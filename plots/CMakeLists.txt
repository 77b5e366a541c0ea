# The report's style sheet is compiled in.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/style.css)
file(READ report/style.css style HEX)
string(REGEX REPLACE "(..)" "0x\\1," style "${style}")
file(CONFIGURE OUTPUT style.c CONTENT "const char report_style[] = {${style} 0};\n")

pkg_check_modules(GIO REQUIRED IMPORTED_TARGET gio-2.0)
add_library(plots STATIC
  ${CMAKE_CURRENT_BINARY_DIR}/style.c
  data/caption.c
  data/ideal.c
  data/source.c
  data/sweep.c
  draw/canvas.c
  draw/chart.c
  draw/files.c
  draw/folder.c
  draw/forms/curves.c
  draw/forms/grid.c
  draw/forms/rows.c
  draw/gnuplot.c
  draw/palette.c
  draw/scale.c
  draw/text.c
  figures/burst.c
  figures/cases.c
  figures/causes.c
  figures/creation.c
  figures/efficiency.c
  figures/figure.c
  figures/heat_map.c
  figures/latency_load.c
  figures/latency_percentiles.c
  figures/throughput.c
  figures/timeline.c
  figures/tuning.c
  report/closing.c
  report/html.c
  report/images.c
  report/matrix.c
  report/report.c
  report/svg.c
  report/tables.c
)
target_link_libraries(plots PUBLIC results m PRIVATE PkgConfig::GIO)

add_library(test-made-up STATIC tests/made_up.c)
target_link_libraries(test-made-up PUBLIC plots)
target_compile_definitions(test-made-up PRIVATE BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(test-made-up poolbench)
poolbench_test(figures LIBRARIES test-made-up)
poolbench_test(folder LIBRARIES test-made-up)
poolbench_test(report LIBRARIES test-made-up)
