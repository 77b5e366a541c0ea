find_path(ASIO_INCLUDE_DIR asio/thread_pool.hpp)
poolbench_peer(asio SUMMARY "Asio's thread_pool" IF ASIO_INCLUDE_DIR SOURCES asio.cc)
if(TARGET plugin-asio)
  target_include_directories(plugin-asio SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})
  # As in a program, where its inline functions and thread-local data are reached directly.
  target_compile_options(plugin-asio PRIVATE -ftls-model=initial-exec)
  target_link_options(plugin-asio PRIVATE LINKER:-Bsymbolic)
endif()
