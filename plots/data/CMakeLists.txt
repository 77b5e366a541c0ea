target_sources(plots PRIVATE
  caption.c
  ideal.c
  source.c
  sweep.c
)
