target_sources(results PRIVATE
  case_tables.c
  compare_records.c
  compare_tables.c
  json_output.c
  page.c
  scoreboard_table.c
  summary_tables.c
  table_cells.c
)
