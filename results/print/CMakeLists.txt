target_sources(results PRIVATE
  compare_records.c
  compare_tables.c
  json_output.c
  latency_tables.c
  page.c
  wording.c
)
