target_sources(workloads PRIVATE
  burst.c
  closed.c
  fanout.c
  flood.c
  lifecycle.c
  open.c
  pingpong.c
  registry.c
  saturate.c
  trace.c
)
