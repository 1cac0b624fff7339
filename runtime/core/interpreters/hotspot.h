/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of HotSpot's walker share. */
#ifndef SPILE_CORE_INTERPRETERS_HOTSPOT_H
#define SPILE_CORE_INTERPRETERS_HOTSPOT_H

#include "walker.h"
#include "../base/bytes.h"
#include "formats/interpreters/hotspot.h"

#define SP_HOTSPOT_MAX_HEAPS 4

/* The slots of an interpreted frame, as distances below its frame pointer. */
#define SP_HOTSPOT_SENDER_SP 8
#define SP_HOTSPOT_LAST_SP 16
#define SP_HOTSPOT_METHOD 24
#define SP_HOTSPOT_BCP 64

/* A site is a Method and a bytecode index, unless its `extra` says otherwise. */
enum sp_hotspot_site {
	SP_HOTSPOT_AT_INDEX,
	SP_HOTSPOT_AT_POINTER, /* the position is the address of a bytecode */
	SP_HOTSPOT_NO_LINE,
	SP_HOTSPOT_STUB, /* the code is the address of its name */
	SP_HOTSPOT_IN_INTERPRETER,
	SP_HOTSPOT_IN_CALL_STUB,
};

/* The virtual machine, as it is read once in each walk. */
struct sp_hotspot {
	sp_u64 is_read;
	struct sp_interp_walk *walk;
	const struct sp_hotspot_layout *layout;
	sp_u64 fields[SP_HOTSPOT_FIELDS];
	sp_u64 interpreter, interpreter_size, call_stub_return;
	sp_u32 heap_count;
	bool is_unreadable;
	struct sp_hotspot_heap {
		sp_u64 low, high, segment_map;
		sp_u32 segment_shift;
	} heaps[SP_HOTSPOT_MAX_HEAPS];
};

/* A CodeBlob: a compiled method, which is called an nmethod, or some stubs. */
struct sp_hotspot_blob {
	sp_u64 address, size;
	sp_u64 frame_size; /* in bytes, with the return address; 0 if it has no fixed one */
	bool is_nmethod;
};

/* A frame of the native stack. `level` is as for sp_interp_register(). */
struct sp_hotspot_frame {
	sp_u64 pc, sp;
	sp_u32 level;
	bool is_interrupted;
};

/* Reads the stream that holds scopes and line tables. In hotspot_method.c. */
sp_u32 sp_hotspot_next_number(const struct sp_hotspot *vm, struct sp_interp_cursor *cursor);
bool sp_hotspot_describe(struct sp_interp_walk *walk, const struct sp_interp_site *site);
bool sp_hotspot_method_holds(const struct sp_hotspot *vm, sp_u64 method, sp_u64 bytecode);

/* In hotspot_code_cache.c. */

/* It has no heaps until the code cache exists, nor if that cannot be read. */
const struct sp_hotspot *sp_hotspot_open(struct sp_interp_walk *walk);
sp_u64 sp_hotspot_get(const struct sp_hotspot *vm, sp_u64 object, enum sp_hotspot_field field);
/* For a field that holds an address in some versions, and an offset from `base` in others. */
sp_u64 sp_hotspot_get_address(const struct sp_hotspot *vm, sp_u64 object,
			      enum sp_hotspot_field field, sp_u64 base);
/* NULL if the address is not in the code cache. */
const struct sp_hotspot_heap *sp_hotspot_heap_of(const struct sp_hotspot *vm, sp_u64 address);
bool sp_hotspot_find_blob(const struct sp_hotspot *vm, sp_u64 pc, struct sp_hotspot_blob *blob);

static inline bool sp_hotspot_is_interpreter(const struct sp_hotspot *vm, sp_u64 pc)
{
	return pc - vm->interpreter < vm->interpreter_size;
}

/* In hotspot_x86.c. */

bool sp_hotspot_unwind(struct sp_interp_walk *walk, struct sp_interp_step *step);
/* The frame pointer of a frame in the interpreter; 0 if it is between two methods. */
sp_u64 sp_hotspot_interpreted_frame(const struct sp_hotspot *vm,
				    const struct sp_hotspot_frame *frame);
/* Whether an nmethod is past its prologue and before its epilogue. */
bool sp_hotspot_has_whole_frame(const struct sp_hotspot *vm, const struct sp_hotspot_frame *frame,
				const struct sp_hotspot_blob *blob);

#endif
