pkg_check_modules(GIO REQUIRED IMPORTED_TARGET gio-2.0)

add_library(results STATIC
  histogram.c
  result_builder.c
  result_reader.c
  result_set.c
  statistics.c
  text.c
  units.c
)
target_link_libraries(results PUBLIC PkgConfig::GLIB PkgConfig::JSONC m PRIVATE PkgConfig::GIO)
