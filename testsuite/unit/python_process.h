/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds CPython's structures in a made-up process, for its unit test and for the fuzzer's seeds.
 */
#ifndef SPILE_TESTSUITE_PYTHON_PROCESS_H
#define SPILE_TESTSUITE_PYTHON_PROCESS_H

#include "formats/interpreters/python.h"
#include "testsuite/unit/interp_process.h"

struct python_process {
	struct interp_process process;
	struct sp_python_layout *layout;
	sp_u64 state;	    /* the thread's */
	sp_u64 top, record; /* its innermost frame and _PyCFrame */
	bool has_hashes;    /* new strings have been hashed; python_init() leaves this alone */
	bool is_entering;   /* the next frame is the first of a call of the loop */
};

void python_init(struct python_process *python, enum sp_python_frames frames,
		 enum sp_python_lines lines, const char *native);

/* `width` is the bytes of each character. */
sp_u64 python_string(struct python_process *python, const void *text, size_t length, size_t width);
/* A function of a.py, from line 10. `table` is its line table. */
sp_u64 python_code(struct python_process *python, const char *name, const char *table, size_t size);

/* Stacks are built from the outermost frame. This starts a call of the loop, at a native level. */
void python_enter(struct python_process *python, sp_u32 level);
/* `unit` is the position, in code units. Returns the frame. */
sp_u64 python_call(struct python_process *python, sp_u64 code, int unit);

#endif
