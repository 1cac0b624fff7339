libtranslator_a_SOURCES += \
	translator/probes/form.c translator/probes/form.h \
	translator/probes/kernel_code.c \
	translator/probes/kind.c translator/probes/kind.h \
	translator/probes/lifetime.c \
	translator/probes/modules.c translator/probes/modules.h \
	translator/probes/probes.h \
	translator/probes/program_path.c translator/probes/program_path.h \
	translator/probes/programs.c translator/probes/programs.h \
	translator/probes/registry.c \
	translator/probes/spots.c translator/probes/spots.h \
	translator/probes/timer.c \
	translator/probes/user_code.c \
	translator/probes/user_returns.c
libtranslator_a_SOURCES += translator/debuginfo/kallsyms.c translator/debuginfo/kallsyms.h
