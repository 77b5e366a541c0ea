target_sources(plots PRIVATE
  canvas.c
  chart.c
  files.c
  forms/curve_plot.c
  forms/curves.c
  forms/grid.c
  forms/lanes.c
  forms/multiples.c
  forms/rank_grid.c
  forms/row_layout.c
  forms/rows.c
  gnuplot.c
  palette.c
  scale.c
  text.c
)
