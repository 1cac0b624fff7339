/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What differs between 64-bit builds of PHP without thread safety. Each sp_u16 is an offset. */
#ifndef SPILE_FORMATS_INTERPRETERS_PHP_H
#define SPILE_FORMATS_INTERPRETERS_PHP_H

#include "formats/interpreter_table.h"

struct sp_php_layout {
	struct sp_interpreter_symbol globals;
	sp_u16 current_frame;		    /* in zend_executor_globals */
	sp_u16 opcode_count, opcodes, file; /* in zend_op_array */
	sp_u16 generator_frame, generator_parent, generator_placeholder;
};

#endif
