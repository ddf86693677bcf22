tl_add_test(display SOURCES test_display.c LINK tl_display)
