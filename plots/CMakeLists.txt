add_library(plots STATIC
  canvas.c
  caption.c
  chart.c
  figure.c
  files.c
  gnuplot.c
  palette.c
  scale.c
  source.c
  sweep.c
  text.c
  forms/curves.c
  figures/burst.c
  figures/creation.c
  figures/efficiency.c
  figures/latency_load.c
  figures/latency_percentiles.c
  figures/throughput.c
)
target_link_libraries(plots PUBLIC results m)

poolbench_test(figures LIBRARIES plots)
add_dependencies(test-plots-figures poolbench)
