target_sources(harness PRIVATE
  child.c
)
