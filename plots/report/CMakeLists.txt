target_sources(plots PRIVATE
  closing.c
  html.c
  images.c
  matrix.c
  opening.c
  report.c
  svg.c
  tables.c
)
