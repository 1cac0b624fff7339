AM_YFLAGS = -d -Wno-yacc
BUILT_SOURCES += translator/syntax/grammar.h

libtranslator_a_SOURCES += \
	translator/syntax/actions.h \
	translator/syntax/actions_definition.c \
	translator/syntax/actions_expression.c \
	translator/syntax/actions_statement.c \
	translator/syntax/ast.c translator/syntax/ast.h \
	translator/syntax/check.c \
	translator/syntax/condition.c \
	translator/syntax/define.c \
	translator/syntax/explain.c \
	translator/syntax/feed.c \
	translator/syntax/grammar.y \
	translator/syntax/lexer.l \
	translator/syntax/library.c translator/syntax/library.h \
	translator/syntax/operators.c translator/syntax/operators.h \
	translator/syntax/parse.c translator/syntax/parse.h \
	translator/syntax/parser.h \
	translator/syntax/preprocess.c translator/syntax/preprocess.h \
	translator/syntax/print.c translator/syntax/print.h \
	translator/syntax/print_expression.c \
	translator/syntax/skim.c translator/syntax/skim.h \
	translator/syntax/source.c \
	translator/syntax/token.c translator/syntax/token.h \
	translator/syntax/tokenize.c

# So that "make stap" works in a new tree too, and not only "make all".
$(libtranslator_a_OBJECTS): | translator/syntax/grammar.h

# Without dependency tracking, nothing else makes this folder in a separate build tree.
translator/syntax/grammar.c translator/syntax/lexer.c: | translator/syntax/$(am__dirstamp)
