# make bench BENCHFLAGS='hits builds --without perf'; "testsuite/bench/run --help" lists the words.
.PHONY: bench
bench: all
	+'$(srcdir)/testsuite/bench/run' --build . $(BENCHFLAGS)

EXTRA_PROGRAMS = walker-bench
walker_bench_SOURCES = testsuite/bench/walker.c runtime/core/unwind/frame_pointer.c \
	runtime/core/unwind/program.c runtime/core/unwind/registers.c \
	runtime/core/unwind/rule_cache.c runtime/core/unwind/walk.c
walker_bench_LDADD = libspile.a $(SYSTEM_LIBS)
CLEANFILES += walker-bench
