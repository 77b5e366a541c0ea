# The sources of the pools once more, with instruments. They are joined into one object whose other
# symbols are made local, so that a program can hold both builds.
get_target_property(pool_sources pools SOURCES)
list(TRANSFORM pool_sources PREPEND ${PROJECT_SOURCE_DIR}/pools/)
add_library(counting-pools OBJECT ${pool_sources})
target_compile_options(counting-pools PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/instruments.h
                                              -fno-lto)
set_target_properties(counting-pools PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
# The library is position-independent, so this copy reaches thread-local variables in the same way.
set_target_properties(counting-pools PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(counting-pools PRIVATE -fno-semantic-interposition)
add_library(counting-events OBJECT instruments.c lines.c)
target_compile_options(counting-events PRIVATE -fno-lto)

set(objects $<TARGET_OBJECTS:counting-pools> $<TARGET_OBJECTS:counting-events>)
add_custom_command(OUTPUT counting.o DEPENDS counting-pools counting-events ${objects}
  # Only the GNU linker dissolves section groups, whose symbols could not be made local.
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -fuse-ld=bfd -Wl,--force-group-allocation
          -o counting.o ${objects}
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=pool_counting_* counting.o
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(pools-counting STATIC counting.o)
set_target_properties(pools-counting PROPERTIES LINKER_LANGUAGE C)
