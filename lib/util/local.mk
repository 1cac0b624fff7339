libspile_a_SOURCES += \
	lib/util/arena.c lib/util/arena.h \
	lib/util/buffer.c lib/util/buffer.h \
	lib/util/cache.c lib/util/cache.h \
	lib/util/cache_folder.c lib/util/cache_folder.h \
	lib/util/cleanup.h \
	lib/util/command_line.c lib/util/command_line.h \
	lib/util/decompress.c lib/util/decompress.h \
	lib/util/error.c lib/util/error.h \
	lib/util/file.c lib/util/file.h \
	lib/util/memory.c lib/util/memory.h \
	lib/util/name_table.c lib/util/name_table.h \
	lib/util/order.h \
	lib/util/paths.c lib/util/paths.h \
	lib/util/process.c lib/util/process.h \
	lib/util/running_kernel.c lib/util/running_kernel.h \
	lib/util/sysroot.c lib/util/sysroot.h \
	lib/util/targets.c lib/util/targets.h \
	lib/util/text.h \
	lib/util/vector.h \
	lib/util/wildcard.h
