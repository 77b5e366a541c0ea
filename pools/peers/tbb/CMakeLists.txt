find_package(TBB 2021.6 CONFIG QUIET)
poolbench_peer(tbb SUMMARY "oneTBB's task arena" IF TBB_FOUND SOURCES tbb.cc LIBRARIES TBB::tbb)
