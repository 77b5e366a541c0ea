# Makes the archive export only the names that the public headers declare. A static link ignores
# hidden visibility, so the objects are linked into one, and objcopy makes its other symbols local.
if(NOT CMAKE_OBJCOPY)
  message(FATAL_ERROR "poolbench needs objcopy; install binutils, or set CMAKE_OBJCOPY")
endif()

# The compiler's own helper symbols stay global, because the linker merges them with other objects'
# copies. pool_own_offers is listed because the pattern below matches only functions and arrays.
set(exports "!__odr_asan*" "_*" "DW.ref.*" pool_own_offers)
foreach(header ${public_headers})
  file(READ ${header} text)
  string(REGEX MATCHALL "(pool|executor|future)_[a-z_]+(\\(|\\[\\])" declarations "${text}")
  string(REGEX MATCHALL "[a-z_]+" names "${declarations}")
  list(APPEND exports ${names})
endforeach()
list(TRANSFORM exports PREPEND --keep-global-symbol=)

# objcopy cannot change the symbols of an object that is left to link-time optimisation.
set_target_properties(poolbench-pools PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
target_compile_options(poolbench-pools PRIVATE -fno-lto)

# Pass on only the flags that choose the machine or the linker. Other flags, such as -fsanitize,
# would link a run-time library into the object.
separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}")
separate_arguments(driver_arguments UNIX_COMMAND "${CMAKE_C_COMPILER_ARG1}")
if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILER_ID MATCHES Clang)
  list(APPEND driver_arguments --target=${CMAKE_C_COMPILER_TARGET})
endif()
get_directory_property(options COMPILE_OPTIONS)
list(APPEND flags ${options})
list(FILTER flags INCLUDE REGEX "^-(m32$|m64$|mx32$|mabi=|-target=|fuse-ld=)")

set(joined ${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>pools.o)
add_custom_command(TARGET poolbench-pools POST_BUILD COMMAND_EXPAND_LISTS VERBATIM
  COMMAND ${CMAKE_C_COMPILER} ${driver_arguments} ${flags} -r -nostdlib -o ${joined}
          $<TARGET_OBJECTS:poolbench-pools>
  COMMAND ${CMAKE_OBJCOPY} --wildcard ${exports} ${joined}
  COMMAND ${CMAKE_COMMAND} -E rm $<TARGET_FILE:poolbench-pools>
  COMMAND ${CMAKE_AR} rcs $<TARGET_FILE:poolbench-pools> ${joined})
