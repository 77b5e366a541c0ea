target_sources(harness PRIVATE
  excerpt.c
  forecast.c
  scenario.c
  simulation.c
  target.c
  traffic.c
)

poolbench_test(simulation LIBRARIES harness)
poolbench_test(ports SOURCES simulation.c LIBRARIES scenario m)
