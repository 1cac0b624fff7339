libspile_a_SOURCES += \
	lib/disasm/aarch64.c \
	lib/disasm/disasm.c lib/disasm/disasm.h \
	lib/disasm/internal.h \
	lib/disasm/x86.c
