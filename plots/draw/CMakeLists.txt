target_sources(plots PRIVATE
  canvas.c
  chart.c
  files.c
  folder.c
  forms/curves.c
  forms/grid.c
  forms/rows.c
  gnuplot.c
  palette.c
  scale.c
  text.c
)
