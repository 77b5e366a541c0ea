target_sources(results PRIVATE
  text.c
  units.c
)
