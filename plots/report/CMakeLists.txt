target_sources(plots PRIVATE
  commands.c
  html.c
  images.c
  machine.c
  method.c
  opening.c
  problems.c
  report.c
  story.c
  svg.c
)
