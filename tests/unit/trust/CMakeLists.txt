tl_add_test(cipher SOURCES cipher.c LINK tl_trust PkgConfig::SODIUM)
target_include_directories(test_cipher PRIVATE ${PROJECT_SOURCE_DIR}/proto/trust)
tl_add_test(key_files SOURCES key_files.c LINK tl_trust)
tl_add_test(tunnel SOURCES tunnel.c LINK tl_trust PkgConfig::SODIUM)
