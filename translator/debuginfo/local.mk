libtranslator_a_SOURCES += \
	translator/debuginfo/addresses.c \
	translator/debuginfo/btf.c translator/debuginfo/btf.h \
	translator/debuginfo/callees.c \
	translator/debuginfo/callers.c translator/debuginfo/callers.h \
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
	translator/debuginfo/gfortran.c \
	translator/debuginfo/gfortran.h \
	translator/debuginfo/go_functions.c \
	translator/debuginfo/headers.c translator/debuginfo/headers.h \
	translator/debuginfo/indirect.c \
	translator/debuginfo/instructions.c translator/debuginfo/instructions.h \
	translator/debuginfo/kallsyms.c translator/debuginfo/kallsyms.h \
	translator/debuginfo/pattern.c \
	translator/debuginfo/code_search.h \
	translator/debuginfo/program_path.c translator/debuginfo/program_path.h \
	translator/debuginfo/prologue.c \
	translator/debuginfo/relocations.c translator/debuginfo/relocations.h \
	translator/debuginfo/remedy.c \
	translator/debuginfo/results.c \
	translator/debuginfo/rust_names.c translator/debuginfo/rust_names.h \
	translator/debuginfo/sources.h \
	translator/debuginfo/statements.c \
	translator/debuginfo/static_symbols.c \
	translator/debuginfo/suggest.c \
	translator/debuginfo/symbol_cache.c translator/debuginfo/symbol_cache.h \
	translator/debuginfo/trace_systems.c translator/debuginfo/trace_systems.h \
	translator/debuginfo/symbols.c translator/debuginfo/symbols.h \
	translator/debuginfo/tracepoints.c
