poolbench_peer(glib SUMMARY "GLib's GThreadPool" SOURCES glib.c LIBRARIES PkgConfig::GLIB)
