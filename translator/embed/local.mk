libtranslator_a_SOURCES += translator/embed/embed.c translator/embed/embed.h
