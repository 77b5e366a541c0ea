target_sources(harness PRIVATE
  catalog.c
  peers.c
  plugin.c
  snapshot.c
)
