/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The layout of a V8 build without pointer compression, mostly from its v8dbg_ constants. */
#ifndef SPILE_FORMATS_INTERPRETERS_V8_H
#define SPILE_FORMATS_INTERPRETERS_V8_H

#include "formats/interpreter_table.h"

#define SP_V8_OPERAND_SCALES 3
#define SP_V8_BYTECODES 256
#define SP_V8_NO_TYPE 0xffff

enum sp_v8_constant {
	/* Instance types. Those that a version lacks or does not need are SP_V8_NO_TYPE. */
	SP_V8_FIRST_CONTEXT,
	SP_V8_LAST_CONTEXT,
	SP_V8_SHARED, /* a SharedFunctionInfo: what all closures of a function have in common */
	SP_V8_SHARED_WRAPPER,
	SP_V8_SCOPE_INFO,
	SP_V8_SCRIPT,
	SP_V8_DEBUG_INFO,
	SP_V8_FIXED_ARRAY,
	SP_V8_BYTE_ARRAY, /* of the kind that holds source positions */
	SP_V8_BYTECODE_ARRAY,
	SP_V8_INTERPRETER_DATA,
	SP_V8_CODE,
	SP_V8_INSTRUCTION_STREAM, /* the same as SP_V8_CODE where that holds the instructions */

	/* Offsets. */
	SP_V8_FUNCTION_SHARED,
	SP_V8_SHARED_NAME,
	SP_V8_SHARED_SCRIPT,
	SP_V8_SHARED_FLAGS,
	SP_V8_SCOPE_FLAGS,
	SP_V8_BYTECODE_POSITIONS,
	SP_V8_BYTECODE_START,
	SP_V8_CODE_DATA, /* the deoptimization data, or a baseline function's bytecode */
	SP_V8_CODE_POSITIONS,
	SP_V8_CODE_FLAGS,
	SP_V8_CODE_SIZE,
	SP_V8_STREAM_START,

	/* Indexes in deoptimization data. */
	SP_V8_DEOPT_LITERALS,
	SP_V8_DEOPT_SERIAL,
	SP_V8_DEOPT_SHARED,
	SP_V8_DEOPT_INLININGS,

	SP_V8_SCOPE_FIRST_VARIABLE, /* an index in a ScopeInfo */
	SP_V8_BASELINE_KIND,	    /* the kinds of optimized code follow it */
	SP_V8_MAGLEV_KIND,	    /* or SP_V8_NO_TYPE, if the format of its tables is unknown */
	SP_V8_CONSTANTS,
};

struct sp_v8_layout {
	sp_u16 constants[SP_V8_CONSTANTS];
	sp_u8 bytecode_sizes[SP_V8_OPERAND_SCALES][SP_V8_BYTECODES]; /* all 0 if they are unknown */
};

#endif
