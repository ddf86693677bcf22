tl_add_test(packed SOURCES packed.c LINK tl_wire)
tl_add_test(plain SOURCES plain.c LINK tl_wire)
tl_add_test(quantize SOURCES quantize.c LINK tl_wire)
tl_add_test(udp SOURCES udp.c LINK tl_wire)
