/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The layout of a CPython build, as in its headers. Each sp_u16 is an offset unless it says more.
 */
#ifndef SPILE_FORMATS_INTERPRETERS_PYTHON_H
#define SPILE_FORMATS_INTERPRETERS_PYTHON_H

#include "formats/interpreter_table.h"

/* How a thread's frames are linked, and what ties them to calls of the loop. */
enum sp_python_frames {
	SP_PYTHON_FRAME_OBJECTS, /* to 3.10: each has a call to itself */
	SP_PYTHON_ENTRY_FLAGS,	 /* 3.11: a _PyCFrame for each call, whose first frame has a flag */
	SP_PYTHON_CFRAME_SHIMS,	 /* 3.12: likewise, but a shim comes before its first frame */
	SP_PYTHON_SHIMS,	 /* from 3.13: only the shim, on the C stack */
};

enum sp_python_lines {
	SP_PYTHON_LNOTAB,    /* to 3.9 */
	SP_PYTHON_LINETABLE, /* 3.10 */
	SP_PYTHON_LOCATIONS, /* from 3.11 */
};

enum sp_python_interpreter_field {
	SP_PYTHON_INTERPRETER_NEXT,
	SP_PYTHON_INTERPRETER_THREADS,
	SP_PYTHON_INTERPRETER_FIELDS,
};

enum sp_python_thread_field {
	SP_PYTHON_THREAD_PREVIOUS,
	SP_PYTHON_THREAD_NEXT,
	SP_PYTHON_THREAD_INTERPRETER,
	SP_PYTHON_THREAD_ID,
	SP_PYTHON_THREAD_TOP, /* frame, cframe or current_frame */
	SP_PYTHON_THREAD_FIELDS,
};

enum sp_python_cframe_field {
	SP_PYTHON_CFRAME_TOP,
	SP_PYTHON_CFRAME_PREVIOUS,
	SP_PYTHON_CFRAME_FIELDS,
};

enum sp_python_frame_field {
	SP_PYTHON_FRAME_PREVIOUS,
	SP_PYTHON_FRAME_CODE,
	SP_PYTHON_FRAME_POSITION, /* f_lasti, prev_instr or instr_ptr */
	/* The word that holds owner, is_entry and tlbc_index. To 3.10, f_stacktop or f_stackdepth.
	 */
	SP_PYTHON_FRAME_FLAGS,
	SP_PYTHON_FRAME_FIELDS,
};

struct sp_python_layout {
	struct sp_interpreter_symbol runtime, code_type;
	sp_u16 frames; /* enum sp_python_frames */
	sp_u16 lines;  /* enum sp_python_lines */

	sp_u16 first_interpreter; /* in _PyRuntimeState */
	sp_u16 interpreter[SP_PYTHON_INTERPRETER_FIELDS];
	sp_u16 thread[SP_PYTHON_THREAD_FIELDS];
	sp_u16 cframe[SP_PYTHON_CFRAME_FIELDS];
	sp_u16 frame[SP_PYTHON_FRAME_FIELDS];
	sp_u16 owner_bit, entry_bit; /* where those bytes start in SP_PYTHON_FRAME_FLAGS */

	sp_u16 type, size; /* in PyVarObject */
	sp_u16 bytes_data;
	sp_u16 code_name, code_file, code_first_line, code_lines;
	sp_u16 code_first_traceable, code_instructions; /* from 3.11 */
	sp_u16 code_copies; /* co_tlbc, if threads have bytecode of their own; else 0 */
	sp_u16 string_state, string_kind_bit;
	sp_u16 ascii_data, compact_data;
};

#endif
