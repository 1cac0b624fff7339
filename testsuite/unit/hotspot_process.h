/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds a HotSpot in a made-up process, for its unit test and for the fuzzer's seeds. */
#ifndef SPILE_TESTSUITE_HOTSPOT_PROCESS_H
#define SPILE_TESTSUITE_HOTSPOT_PROCESS_H

#include "formats/interpreters/hotspot.h"
#include "testsuite/unit/interp_process.h"

/*
 * The stack is "cggc". At level 2 the interpreter runs App.main at line 11. At level 1 is compiled
 * code for App.outer at line 21, into which App.inner is inlined at line 30.
 */
struct hotspot_process {
	struct interp_process process;
	sp_u64 inner;	    /* the Method */
	sp_u64 segment_map; /* its entry for the nmethod */
	sp_u64 compiled_pc, interpreted_pc, deopt_handler;
	sp_u64 fp; /* of the interpreted frame */
};

void hotspot_init(struct hotspot_process *hotspot);
void hotspot_rename(struct hotspot_process *hotspot, sp_u64 method, const char *name);

#endif
