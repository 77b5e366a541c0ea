target_sources(plots PRIVATE
  answer.c
  closing.c
  html.c
  images.c
  matrix.c
  report.c
  svg.c
  tables.c
)
