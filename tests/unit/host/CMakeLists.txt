tl_add_test(workers SOURCES workers.c LINK tl_host)
tl_add_test(schedule SOURCES schedule.c LINK tl_lobby)
tl_add_test(spread SOURCES spread.c LINK tl_host tl_everything PkgConfig::LIBUV)
