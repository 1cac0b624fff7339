libtranslator_a_SOURCES += \
	translator/build/kernel.c translator/build/kernel.h \
	translator/build/kernel_files.c \
	translator/build/module.h
