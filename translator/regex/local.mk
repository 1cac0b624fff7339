libtranslator_a_SOURCES += \
	translator/regex/compile.c \
	translator/regex/parse.c \
	translator/regex/regex.h \
	translator/regex/tree.h
