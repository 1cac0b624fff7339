libtranslator_a_SOURCES += \
	translator/kernel/depfile.c translator/kernel/depfile.h \
	translator/kernel/foreign_kernel.c translator/kernel/foreign_kernel.h \
	translator/kernel/kernel.c translator/kernel/kernel.h \
	translator/kernel/kernel_files.c \
	translator/kernel/toolchain.c translator/kernel/toolchain.h
