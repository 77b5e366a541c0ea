# Compiles the pools a second time, with counters. The objects are linked into one, in which every
# symbol but pool_counting_* is made local, so that a program can hold both builds.
get_target_property(pool_sources pools SOURCES)
list(TRANSFORM pool_sources PREPEND ${PROJECT_SOURCE_DIR}/pools/)
add_library(counting-pools OBJECT ${pool_sources})
target_compile_options(counting-pools PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/instruments.h
                                              -fno-lto)
set_target_properties(counting-pools PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
# Compile like the library, so that both builds reach thread-local variables in the same way.
set_target_properties(counting-pools PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(counting-pools PRIVATE -fno-semantic-interposition)
add_library(counting-events OBJECT instruments.c lines.c)
target_compile_options(counting-events PRIVATE -fno-lto)

set(objects $<TARGET_OBJECTS:counting-pools> $<TARGET_OBJECTS:counting-events>)
add_custom_command(OUTPUT counting.o DEPENDS counting-pools counting-events ${objects}
  # The symbols of a section group cannot be made local, and only the GNU linker dissolves groups.
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -fuse-ld=bfd -Wl,--force-group-allocation
          -o counting.o ${objects}
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=pool_counting_* counting.o
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(pools-counting STATIC counting.o)
set_target_properties(pools-counting PROPERTIES LINKER_LANGUAGE C)
