target_sources(results PRIVATE
  case_tables.c
  compare_records.c
  compare_tables.c
  detail_tables.c
  json_output.c
  page.c
  page_markup.c
  page_text.c
  scoreboard_table.c
  summary_tables.c
  wording.c
)
