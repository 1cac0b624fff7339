libtranslator_a_SOURCES += \
	translator/abi.h \
	translator/arch/abis.h \
	translator/arch/arm64.c translator/arch/arm64_abi.c \
	translator/arch/x86_64.c translator/arch/x86_64_abi.c \
	translator/architecture.c translator/architecture.h \
	translator/c_literals.c translator/c_literals.h \
	translator/diagnostic.c translator/diagnostic.h \
	translator/doctor.c translator/doctor.h \
	translator/examples.c translator/examples.h \
	translator/flags.c translator/flags.h \
	translator/merge_profiles.c translator/merge_profiles.h \
	translator/options.c translator/options.h \
	translator/passes.c translator/passes.h \
	translator/remote_passes.c translator/remote_passes.h \
	translator/session.c translator/session.h \
	translator/site.h \
	translator/span.c \
	translator/suggest.c \
	translator/translation_cache.c translator/translation_cache.h
