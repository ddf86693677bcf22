tl_add_test(text SOURCES text.c LINK tl_reader)
tl_add_test(reader SOURCES reader.c LINK tl_reader)
tl_add_test(command_line SOURCES command_line.c LINK tl_cli tl_reader)
