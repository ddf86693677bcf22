tl_add_test(extremes SOURCES extremes.c grammar.c invent.c trial.c LINK tl_import tl_reader tl_replication)
tl_add_test(extremes_edges SOURCES edges.c LINK tl_room tl_reader)
