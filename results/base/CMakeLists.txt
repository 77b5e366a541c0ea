target_sources(results PRIVATE
  suggest.c
  text.c
  units.c
  wrap.c
)
