find_program(CARGO cargo)
set(RAYON_CRATES /usr/share/cargo/registry CACHE PATH
    "A folder of unpacked crates with rayon among them, as from 'cargo vendor'")
file(GLOB rayon_found "${RAYON_CRATES}/rayon-core*/Cargo.toml")
if(NOT CARGO)
  set(rayon_found OFF)
endif()

# Build from a copy, because cargo writes its lock file beside the manifest.
configure_file(Cargo.toml . COPYONLY)
configure_file(plugin.rs . COPYONLY)
set(here ${CMAKE_CURRENT_BINARY_DIR})
set(library ${here}/target/release/librayon_plugin.so)
set(offline --offline --config "source.crates-io.replace-with='unpacked'"
                      --config "source.unpacked.directory='${RAYON_CRATES}'")
poolbench_peer(rayon SUMMARY "Rayon's ThreadPool" IF rayon_found BUILT ${library})
if(NOT TARGET plugin-rayon)
  return()
endif()

add_custom_command(OUTPUT ${library} DEPENDS ${here}/Cargo.toml ${here}/plugin.rs
                   COMMAND ${CARGO} build --quiet --release --target-dir target ${offline}
                   COMMAND ${CMAKE_COMMAND} -E touch_nocreate ${library} VERBATIM)
add_custom_target(rayon-clippy VERBATIM
                  COMMAND ${CARGO} clippy --quiet --target-dir target ${offline} -- -D warnings)
