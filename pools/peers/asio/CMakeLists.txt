find_path(ASIO_INCLUDE_DIR asio/thread_pool.hpp)
poolbench_header_peer(asio ASIO_INCLUDE_DIR SUMMARY "Asio's thread_pool" SOURCES asio.cc)
