libtranslator_a_SOURCES += \
	translator/module/availability.c translator/module/availability.h \
	translator/module/build.c translator/module/build.h \
	translator/module/compile.c translator/module/compile.h \
	translator/module/compiler.c translator/module/compiler.h \
	translator/module/elf_file.c translator/module/elf_file.h \
	translator/module/exports.c translator/module/exports.h \
	translator/module/kbuild.c translator/module/kbuild.h \
	translator/module/kbuild_commands.c translator/module/kbuild_commands.h \
	translator/module/kernel_features.c translator/module/kernel_features.h \
	translator/module/link.c translator/module/link.h \
	translator/module/modpost.c translator/module/modpost.h \
	translator/module/module.c translator/module/module.h \
	translator/module/prelude.c translator/module/prelude.h \
	translator/module/runtime.c translator/module/runtime.h \
	translator/module/runtime_sources.c translator/module/runtime_sources.h \
	translator/module/signing.c translator/module/signing.h \
	translator/module/symbol_versions.c translator/module/symbol_versions.h
