find_path(EIGEN_INCLUDE_DIR unsupported/Eigen/CXX11/ThreadPool PATH_SUFFIXES eigen3)
poolbench_header_peer(eigen EIGEN_INCLUDE_DIR SUMMARY "Eigen's ThreadPool" SOURCES eigen.cc)
