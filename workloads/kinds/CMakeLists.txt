target_sources(workloads PRIVATE
  burst.c
  closed.c
  fanout.c
  flood.c
  forkjoin.c
  kernels/fib.c
  kernels/nqueens.c
  kernels/sort.c
  kernels/uts.c
  lifecycle.c
  loop.c
  open.c
  pingpong.c
  registry.c
  saturate.c
  trace.c
)
