target_sources(plots PRIVATE
  closing.c
  html.c
  images.c
  opening.c
  report.c
  svg.c
)
