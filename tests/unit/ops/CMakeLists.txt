tl_add_test(ops_text SOURCES text.c LINK tl_ops tl_reader)
target_include_directories(test_ops_text PRIVATE ${PROJECT_SOURCE_DIR}/server/ops)
