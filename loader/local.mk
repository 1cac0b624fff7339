bin_PROGRAMS += staprun
pkglibexec_PROGRAMS += spile-core

staprun_SOURCES = loader/command/main.c
staprun_LDADD = libstaprun.a libspile.a $(SYSTEM_LIBS)

# It takes from the archives only what needs nothing but libc.
spile_core_SOURCES = loader/agent/main.c
spile_core_LDADD = libstaprun.a libspile.a -lpthread

libstaprun_a_SOURCES += \
	loader/child_session.c loader/child_session.h \
	loader/agent/children.c loader/agent/children.h \
	loader/agent/agent.h loader/agent/supervisor.c \
	loader/agent/keys.c loader/agent/keys.h \
	loader/agent/loader.c loader/agent/loader.h \
	loader/agent/stream.c loader/agent/stream.h \
	loader/agent/worker.c loader/agent/worker.h \
	loader/hosts.c loader/hosts.h \
	loader/module/json.c loader/module/json.h \
	loader/launch.c loader/launch.h \
	loader/module/transport.c loader/module/transport.h \
	loader/module/module_file.c loader/module/module_file.h \
	loader/options.c loader/options.h \
	loader/output.c loader/output.h \
	loader/frontend.c loader/frontend.h \
	loader/module/recording.c loader/module/recording.h \
	loader/signals.c loader/signals.h \
	loader/terminal.c loader/terminal.h \
	loader/warnings.c loader/warnings.h
