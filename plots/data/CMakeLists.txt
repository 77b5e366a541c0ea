target_sources(plots PRIVATE
  source.c
  sweep.c
)
