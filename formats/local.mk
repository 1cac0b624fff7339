libspile_a_SOURCES += \
	formats/arm.c \
	formats/frames.c \
	formats/interpreter_table.c \
	formats/line_table.c \
	formats/machine.c \
	formats/symbol_table.c \
	formats/unwind_table.c \
	formats/x86.c
