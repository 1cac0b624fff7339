libtranslator_a_SOURCES += \
	translator/build/build.c translator/build/build.h \
	translator/build/compile.c translator/build/compile.h \
	translator/build/elf_file.c translator/build/elf_file.h \
	translator/build/exports.c translator/build/exports.h \
	translator/build/feature_tests.c translator/build/feature_tests.h \
	translator/build/foreign_kernel.c translator/build/foreign_kernel.h \
	translator/build/kbuild.c translator/build/kbuild.h \
	translator/build/kernel.c translator/build/kernel.h \
	translator/build/kernel_files.c \
	translator/build/link.c translator/build/link.h \
	translator/build/module.c translator/build/module.h \
	translator/build/recipe.c translator/build/recipe.h \
	translator/build/signing.c translator/build/signing.h \
	translator/build/sources.c translator/build/sources.h \
	translator/build/toolchain.c translator/build/toolchain.h \
	translator/build/units.c translator/build/units.h
