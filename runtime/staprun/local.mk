bin_PROGRAMS += staprun
pkglibexec_PROGRAMS += spile-core

staprun_SOURCES = runtime/staprun/command/main.c
staprun_LDADD = libstaprun.a libspile.a $(SYSTEM_LIBS)

# It takes from the archives only what needs nothing but libc.
spile_core_SOURCES = runtime/staprun/core/main.c
spile_core_LDADD = libstaprun.a libspile.a -lpthread

libstaprun_a_SOURCES += \
	runtime/staprun/branch.c runtime/staprun/branch.h \
	runtime/staprun/core/children.c runtime/staprun/core/children.h \
	runtime/staprun/core/core.h runtime/staprun/core/guardian.c \
	runtime/staprun/core/keys.c runtime/staprun/core/keys.h \
	runtime/staprun/core/loader.c runtime/staprun/core/loader.h \
	runtime/staprun/core/stream.c runtime/staprun/core/stream.h \
	runtime/staprun/core/worker.c runtime/staprun/core/worker.h \
	runtime/staprun/hosts.c runtime/staprun/hosts.h \
	runtime/staprun/launch.c runtime/staprun/launch.h \
	runtime/staprun/module/link.c runtime/staprun/module/link.h \
	runtime/staprun/module/module_file.c runtime/staprun/module/module_file.h \
	runtime/staprun/options.c runtime/staprun/options.h \
	runtime/staprun/output.c runtime/staprun/output.h \
	runtime/staprun/service.c runtime/staprun/service.h \
	runtime/staprun/signals.c runtime/staprun/signals.h \
	runtime/staprun/terminal.c runtime/staprun/terminal.h \
	runtime/staprun/warnings.c runtime/staprun/warnings.h
