libtranslator_a_SOURCES += \
	translator/debuginfo/btf.c translator/debuginfo/btf.h \
	translator/debuginfo/callees.c \
	translator/debuginfo/code.h \
	translator/debuginfo/ctype.c translator/debuginfo/ctype.h \
	translator/debuginfo/ctype_find.c \
	translator/debuginfo/debuginfo.c translator/debuginfo/debuginfo.h \
	translator/debuginfo/declarations.c translator/debuginfo/declarations.h \
	translator/debuginfo/die.c translator/debuginfo/die.h \
	translator/debuginfo/dwarf_index.c translator/debuginfo/dwarf_index.h \
	translator/debuginfo/dwarf_index_build.c \
	translator/debuginfo/dwarf_types.c translator/debuginfo/dwarf_types.h \
	translator/debuginfo/functions.c \
	translator/debuginfo/headers.c translator/debuginfo/headers.h \
	translator/debuginfo/indirect.c \
	translator/debuginfo/kallsyms.c translator/debuginfo/kallsyms.h \
	translator/debuginfo/pattern.c \
	translator/debuginfo/places.h \
	translator/debuginfo/program_path.c translator/debuginfo/program_path.h \
	translator/debuginfo/remedy.c \
	translator/debuginfo/sources.h \
	translator/debuginfo/statements.c \
	translator/debuginfo/suggest.c \
	translator/debuginfo/symbol_cache.c translator/debuginfo/symbol_cache.h \
	translator/debuginfo/symbols.c translator/debuginfo/symbols.h \
	translator/debuginfo/tracepoints.c
