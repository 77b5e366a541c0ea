target_sources(harness PRIVATE
  child.c
  reply.c
  thread_limit.c
)
