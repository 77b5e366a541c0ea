pkg_check_modules(LIBUV IMPORTED_TARGET libuv)
poolbench_peer(libuv SUMMARY "libuv's work queue" IF LIBUV_FOUND
               SOURCES libuv.c LIBRARIES PkgConfig::LIBUV)
