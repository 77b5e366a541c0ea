target_sources(results PRIVATE
  answer_tables.c
  compare_records.c
  compare_tables.c
  json_output.c
  latency_tables.c
  page.c
  speedup_tables.c
  wording.c
)
