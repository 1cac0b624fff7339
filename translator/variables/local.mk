libtranslator_a_SOURCES += \
	translator/variables/access.c \
	translator/variables/arrays.c \
	translator/variables/assign.c \
	translator/variables/common_shape.c translator/variables/common_shape.h \
	translator/variables/conventions.c \
	translator/variables/pointer_types.c \
	translator/variables/describe.c \
	translator/variables/entry.c \
	translator/variables/expression.c \
	translator/variables/enumerators.c translator/variables/enumerators.h \
	translator/variables/frames.c \
	translator/variables/globals.c \
	translator/variables/location.c translator/variables/location.h \
	translator/variables/lower.c translator/variables/lower.h \
	translator/variables/lowering.h \
	translator/variables/machine.c translator/variables/machine.h \
	translator/variables/modules.c translator/variables/modules.h \
	translator/variables/operand.c \
	translator/variables/pieces.c \
	translator/variables/pretty.c \
	translator/variables/relocate.c \
	translator/variables/scope.c translator/variables/scope.h \
	translator/variables/targets.c \
	translator/variables/tree.c translator/variables/tree.h \
	translator/variables/value.c translator/variables/value.h \
	translator/variables/variables.c translator/variables/variables.h
