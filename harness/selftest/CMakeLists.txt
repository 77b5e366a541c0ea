target_sources(harness PRIVATE
  known_answers.c
)
