libspile_a_SOURCES += \
	lib/object/array.h \
	lib/object/debug_file.c \
	lib/object/demangle.c \
	lib/object/demangle.h \
	lib/object/internal.h \
	lib/object/layout.c \
	lib/object/libraries.c \
	lib/object/libraries.h \
	lib/object/object.c \
	lib/object/object.h \
	lib/object/perf_map.c \
	lib/object/perf_map.h \
	lib/object/source_lines.c \
	lib/object/source_lines.h \
	lib/object/tables.h \
	runtime/core/unwind/symbols.c \
	runtime/core/unwind/table.c \
	runtime/core/unwind/x86.c
