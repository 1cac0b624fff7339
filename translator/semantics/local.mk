libtranslator_a_SOURCES += \
	translator/semantics/alias_code.c translator/semantics/alias_code.h \
	translator/semantics/aliases.c translator/semantics/aliases.h \
	translator/semantics/bindings.c \
	translator/semantics/builtins.c translator/semantics/builtins.h \
	translator/semantics/check_builtins.c \
	translator/semantics/checks.c translator/semantics/checks.h \
	translator/semantics/counters.c \
	translator/semantics/deferred_timers.c \
	translator/semantics/display.c \
	translator/semantics/elaborate.c \
	translator/semantics/elements.c translator/semantics/elements.h \
	translator/semantics/embedded.c \
	translator/semantics/fold.c \
	translator/semantics/unused_warnings.c \
	translator/semantics/instantiate.c translator/semantics/instantiate.h \
	translator/semantics/limits.c \
	translator/semantics/listing.c \
	translator/semantics/locks.c \
	translator/semantics/merge.c \
	translator/semantics/names.c \
	translator/semantics/passes.h \
	translator/semantics/print.c translator/semantics/print.h \
	translator/semantics/profile.c \
	translator/semantics/program.h \
	translator/semantics/report.c \
	translator/semantics/saved_values.c \
	translator/semantics/scopes.c translator/semantics/scopes.h \
	translator/semantics/semantics.h \
	translator/semantics/effects.c \
	translator/semantics/sharing.c \
	translator/semantics/tree.c translator/semantics/tree.h \
	translator/semantics/types.c \
	translator/semantics/unused.c \
	translator/semantics/uses.c translator/semantics/uses.h
