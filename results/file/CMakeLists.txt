target_sources(results PRIVATE
  builder.c
  context_json.c
  format_1.c
  gbench_import.c
  journal.c
  reader.c
  row_json.c
  values.c
  writer.c
)
