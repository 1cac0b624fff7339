libtranslator_a_SOURCES += \
	translator/abi.h \
	translator/arch/abis.h \
	translator/arch/arm64.c translator/arch/arm64_abi.c \
	translator/arch/tsc.c translator/arch/tsc.h \
	translator/arch/x86_64.c translator/arch/x86_64_abi.c \
	translator/architecture.c translator/architecture.h \
	translator/c_literals.c translator/c_literals.h \
	translator/diagnostic.c translator/diagnostic.h \
	translator/driver/doctor.c translator/driver/doctor.h \
	translator/driver/examples.c translator/driver/examples.h \
	translator/driver/flags.c translator/driver/flags.h \
	translator/driver/saved_profiles.c translator/driver/saved_profiles.h \
	translator/driver/options.c translator/options.h \
	translator/driver/passes.c translator/driver/passes.h \
	translator/driver/remote_passes.c translator/driver/remote_passes.h \
	translator/driver/translation_cache.c translator/driver/translation_cache.h \
	translator/session.c translator/session.h \
	translator/site.h \
	translator/span.c \
	translator/suggest.c \
	translator/target_processes.c translator/target_processes.h
