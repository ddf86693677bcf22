tl_add_test(model SOURCES model.c LINK tl_model tl_reader)
