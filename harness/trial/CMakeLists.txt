target_sources(harness PRIVATE
  gbench.cc
  meters.c
  threads.c
  timeline.c
  timings.c
  trial.c
)
