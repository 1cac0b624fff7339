libtranslator_a_SOURCES += \
	translator/emit/calls.c \
	translator/emit/embedded.c \
	translator/emit/emit.c translator/emit/emit.h \
	translator/emit/emitter.h \
	translator/emit/expressions.c \
	translator/emit/frame.c \
	translator/emit/globals.c \
	translator/emit/loops.c \
	translator/emit/lvalues.c \
	translator/emit/packing.c translator/emit/packing.h \
	translator/emit/points.c translator/emit/points.h \
	translator/emit/routines.c \
	translator/emit/scratch.c \
	translator/emit/statements.c \
	translator/emit/tables.c \
	translator/emit/text.c translator/emit/text.h \
	translator/emit/wrap.c
