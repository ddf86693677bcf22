tl_add_test(workers SOURCES workers.c LINK tl_host)
