/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds a V8 in a made-up process, for its unit test and for the fuzzer's seeds. */
#ifndef SPILE_TESTSUITE_V8_PROCESS_H
#define SPILE_TESTSUITE_V8_PROCESS_H

#include "testsuite/unit/interp_process.h"

enum v8_tier {
	V8_BASELINE = 1,
	V8_MAGLEV,
	V8_TURBOFAN
};

/*
 * The stack is "cggc", all in a.js. At level 2 the interpreter runs `main` at line 2. At level 1 is
 * code for `outer` at line 3. If that is optimized, `inner` is inlined into it at line 4.
 */
struct v8_process {
	struct interp_process process;
	sp_u64 main, script; /* as tagged pointers; the first is a SharedFunctionInfo */
	sp_u64 deopt_exit;
};

void v8_init(struct v8_process *v8, enum v8_tier tier);
/* Copies an object as the collector does. It returns the new pointer. */
sp_u64 v8_move(struct v8_process *v8, sp_u64 object);
void v8_set(struct v8_process *v8, sp_u64 object, size_t offset, sp_u64 value);
sp_u64 v8_string(struct v8_process *v8, const char *text);

#endif
