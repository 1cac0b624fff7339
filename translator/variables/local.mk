libtranslator_a_SOURCES += \
	translator/variables/lower.h \
	translator/variables/scope.h
