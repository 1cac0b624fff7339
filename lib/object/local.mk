libspile_a_SOURCES += \
	lib/object/arm/aarch64_flow.c \
	lib/object/arm/arm.h \
	lib/object/arm/exidx.c \
	lib/object/arm/machines.c \
	lib/object/arm/prologues.c \
	lib/object/arm/trampolines.c \
	lib/object/array.h \
	lib/object/cursor.h \
	lib/object/debug_file.c \
	lib/object/demangle.c \
	lib/object/demangle.h \
	lib/object/elf_symbols.c \
	lib/object/go.c \
	lib/object/go.h \
	lib/object/internal.h \
	lib/object/identity.c \
	lib/object/identity.h \
	lib/object/layout.c \
	lib/object/libraries.c \
	lib/object/libraries.h \
	lib/object/lines.c \
	lib/object/lines.h \
	lib/object/machine.c \
	lib/object/machine.h \
	lib/object/object.c \
	lib/object/object.h \
	lib/object/perf_map.c \
	lib/object/perf_map.h \
	lib/object/plt.c \
	lib/object/plt.h \
	lib/object/source_lines.c \
	lib/object/source_lines.h \
	lib/object/symbols.c \
	lib/object/symbols.h \
	lib/object/tables.c \
	lib/object/tables.h \
	lib/object/unwind/bare_code.c \
	lib/object/unwind/cfi.c \
	lib/object/unwind/compile.c \
	lib/object/unwind/compiler.h \
	lib/object/unwind/dwarf_rule.c \
	lib/object/unwind/fde_list.c \
	lib/object/unwind/fde_list.h \
	lib/object/unwind/frame_layout.c \
	lib/object/unwind/go_rules.c \
	lib/object/unwind/rows.c \
	lib/object/unwind/rules.c \
	runtime/core/line_table.c \
	lib/object/x86/machines.c \
	lib/object/x86/plt.c \
	lib/object/x86/plt.h \
	runtime/core/unwind/architectures.c \
	runtime/core/unwind/arm.c \
	runtime/core/unwind/symbols.c \
	runtime/core/unwind/table.c \
	runtime/core/unwind/x86.c

# "make bench-walker FILES=..." times the walker and the compiling of those files' tables.
EXTRA_PROGRAMS = walker-bench
walker_bench_SOURCES = testsuite/bench/walker.c runtime/core/unwind/frame_pointer.c \
	runtime/core/unwind/program.c runtime/core/unwind/registers.c runtime/core/unwind/walk.c
walker_bench_LDADD = libspile.a $(SYSTEM_LIBS)
CLEANFILES += walker-bench

.PHONY: bench-walker
bench-walker: walker-bench
	./walker-bench $(FILES)
