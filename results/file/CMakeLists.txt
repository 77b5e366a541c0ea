target_sources(results PRIVATE
  builder.c
  gbench_import.c
  journal.c
  reader.c
  writer.c
)
