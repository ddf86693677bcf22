tl_add_test(store SOURCES save_file.c LINK tl_store tl_reader PkgConfig::XXHASH)
