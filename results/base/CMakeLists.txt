target_sources(results PRIVATE
  read_file.c
  suggest.c
  text.c
  units.c
  wrap.c
)
