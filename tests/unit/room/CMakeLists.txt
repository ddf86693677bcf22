tl_add_test(room SOURCES room.c LINK tl_room tl_reader)
