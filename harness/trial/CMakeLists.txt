target_sources(harness PRIVATE
  gbench.cc
  measurement.c
  meters.c
  threads.c
  window.c
  timeline.c
  timings.c
  trial.c
)
