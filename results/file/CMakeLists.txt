target_sources(results PRIVATE
  builder.c
  context_json.c
  document.c
  format_1.c
  gbench_import.c
  journal.c
  reader.c
  reopen.c
  row_json.c
  values.c
  writer.c
)
