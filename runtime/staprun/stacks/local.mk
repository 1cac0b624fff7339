libstaprun_a_SOURCES += \
	runtime/staprun/stacks/catalog.c runtime/staprun/stacks/catalog.h \
	runtime/staprun/stacks/channel.c runtime/staprun/stacks/channel.h \
	runtime/staprun/stacks/confine.c runtime/staprun/stacks/confine.h \
	runtime/staprun/stacks/embedded.c runtime/staprun/stacks/embedded.h \
	runtime/staprun/stacks/kernel_source.c runtime/staprun/stacks/kernel_source.h \
	runtime/staprun/stacks/origin.c runtime/staprun/stacks/origin.h \
	runtime/staprun/stacks/parser.c runtime/staprun/stacks/parser.h \
	runtime/staprun/stacks/parsers.c runtime/staprun/stacks/parsers.h \
	runtime/staprun/stacks/print.c runtime/staprun/stacks/print.h \
	runtime/staprun/stacks/profile.c runtime/staprun/stacks/profile.h \
	runtime/staprun/stacks/upload.c runtime/staprun/stacks/upload.h \
	runtime/staprun/stacks/service.c runtime/staprun/stacks/service.h
SYSTEM_LIBS += $(SECCOMP_LIBS)
