tl_add_test(import_levels SOURCES levels.c LINK tl_import tl_reader)
tl_add_test(import_constants SOURCES constants.c LINK tl_import tl_reader)
tl_add_test(import_images SOURCES images.c LINK tl_import tl_reader)
