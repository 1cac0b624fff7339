libspile_a_SOURCES += \
	lib/util/arena.c lib/util/arena.h \
	lib/util/buffer.c lib/util/buffer.h \
	lib/util/cleanup.h \
	lib/util/error.c lib/util/error.h \
	lib/util/file.c lib/util/file.h \
	lib/util/memory.c lib/util/memory.h \
	lib/util/name_table.c lib/util/name_table.h \
	lib/util/vector.h
