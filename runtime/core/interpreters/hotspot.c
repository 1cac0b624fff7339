// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * HotSpot's frames. All of them are on the native stack, where hotspot_x86.c has stepped through
 * them. This finds the methods that each one runs: one if it is interpreted, and with all that
 * were inlined into it if it is compiled.
 */
#include "hotspot.h"

static void add(struct sp_interp_walk *walk, sp_u64 code, sp_u64 position,
		enum sp_hotspot_site kind)
{
	sp_interp_add_site(walk, &(struct sp_interp_site){ code, position, kind });
}

static void add_interpreted(const struct sp_hotspot *vm, const struct sp_hotspot_frame *frame)
{
	struct sp_interp_walk *walk = vm->walk;
	const sp_u64 fp = sp_hotspot_interpreted_frame(vm, frame);
	sp_u64 method, bytecode;

	if (!fp) {
		add(walk, 0, 0, SP_HOTSPOT_IN_INTERPRETER);
		return;
	}
	/* The frame has the position only as of its last call. */
	if (!sp_interp_register(walk, frame->level, SP_X86_64_R13, &bytecode))
		bytecode = 0;
	method = sp_interp_word(walk, fp - SP_HOTSPOT_METHOD);
	if (!bytecode || !sp_hotspot_method_holds(vm, method, bytecode))
		bytecode = sp_interp_word(walk, fp - SP_HOTSPOT_BCP);
	add(walk, method, bytecode, SP_HOTSPOT_AT_POINTER);
}

/* Deoptimization points a frame's return address at a handler, and keeps the true one in it. */
static sp_u64 original_pc(const struct sp_hotspot *vm, const struct sp_hotspot_frame *frame,
			  sp_u64 nmethod)
{
	if (frame->pc != sp_hotspot_get_address(vm, nmethod, SP_HOTSPOT_NMETHOD_DEOPT_HANDLER,
						nmethod) &&
	    frame->pc != sp_hotspot_get_address(vm, nmethod, SP_HOTSPOT_NMETHOD_DEOPT_MH_HANDLER,
						nmethod))
		return frame->pc;
	return sp_interp_word(
		vm->walk, frame->sp + sp_hotspot_get(vm, nmethod, SP_HOTSPOT_NMETHOD_ORIGINAL_PC));
}

/* The scope of the first PcDesc at or after `pc`, or 0. They are sorted, and start at -1. */
static sp_u32 find_scope(const struct sp_hotspot *vm, sp_u64 nmethod, sp_u64 data, sp_u64 pc)
{
	const int offset = pc - sp_hotspot_get_address(vm, nmethod, SP_HOTSPOT_BLOB_CODE, nmethod);
	const sp_u32 start = sp_hotspot_get(vm, nmethod, SP_HOTSPOT_NMETHOD_PCS);
	const sp_u32 end = sp_hotspot_get(vm, nmethod, SP_HOTSPOT_NMETHOD_PCS_END);
	const sp_u32 size = vm->layout->pc_size ?: 1;
	sp_u32 low = 0, high, count;

	if (!sp_interp_check(vm->walk, start <= end))
		return 0;
	high = count = (end - start) / size;
	while (low < high) {
		const sp_u32 middle = low + (high - low) / 2;
		const sp_u64 entry = data + start + (sp_u64)middle * size;

		if ((int)sp_hotspot_get(vm, entry, SP_HOTSPOT_PC_OFFSET) < offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low < count
		       ? sp_hotspot_get(vm, data + start + (sp_u64)low * size, SP_HOTSPOT_PC_SCOPE)
		       : 0;
}

static sp_u64 metadata_of(const struct sp_hotspot *vm, sp_u64 nmethod)
{
	sp_u64 base = nmethod;

	if (vm->layout->values[SP_HOTSPOT_BLOB_MUTABLE_DATA])
		base = sp_hotspot_get(vm, nmethod, SP_HOTSPOT_BLOB_MUTABLE_DATA);
	else if (vm->layout->values[SP_HOTSPOT_NMETHOD_IMMUTABLE_DATA])
		base += sp_hotspot_get(vm, nmethod, SP_HOTSPOT_BLOB_DATA);
	return base + sp_hotspot_get(vm, nmethod, SP_HOTSPOT_NMETHOD_METADATA);
}

/* A scope starts with its caller's scope, its method and its bytecode index, both from 1. */
static void add_scopes(const struct sp_hotspot *vm, sp_u64 nmethod, sp_u64 data, sp_u32 scope)
{
	struct sp_interp_walk *walk = vm->walk;
	const sp_u64 scopes = sp_hotspot_get_address(vm, nmethod, SP_HOTSPOT_NMETHOD_SCOPES, data);
	const sp_u64 metadata = metadata_of(vm, nmethod);

	while (scope && !sp_interp_failed(walk)) {
		struct sp_interp_cursor cursor = { .address = scopes + scope, .left = ~0ULL };
		const sp_u32 caller = sp_hotspot_next_number(vm, &cursor);
		const sp_u64 method = sp_hotspot_next_number(vm, &cursor);
		const sp_u32 index = sp_hotspot_next_number(vm, &cursor);

		/* Index 0 is the entry of a synchronized method, which has its first line. */
		if (sp_interp_check(walk, method && caller < scope))
			add(walk, sp_interp_word(walk, metadata + (method - 1) * SP_WORD),
			    index ? index - 1 : 0, SP_HOTSPOT_AT_INDEX);
		scope = caller;
	}
}

static void add_compiled(const struct sp_hotspot *vm, const struct sp_hotspot_frame *frame,
			 const struct sp_hotspot_blob *blob)
{
	const sp_u64 nmethod = blob->address;
	const sp_u64 data = vm->layout->values[SP_HOTSPOT_NMETHOD_IMMUTABLE_DATA]
				    ? sp_hotspot_get(vm, nmethod, SP_HOTSPOT_NMETHOD_IMMUTABLE_DATA)
				    : nmethod;
	sp_u32 scope = 0;

	/* A PcDesc has the address that follows its instruction. */
	if (!frame->is_interrupted)
		scope = find_scope(vm, nmethod, data, original_pc(vm, frame, nmethod));
	else if (sp_hotspot_has_whole_frame(vm, frame, blob))
		scope = find_scope(vm, nmethod, data, frame->pc + 1);
	if (scope)
		add_scopes(vm, nmethod, data, scope);
	else
		add(vm->walk, sp_hotspot_get(vm, nmethod, SP_HOTSPOT_NMETHOD_METHOD), 0,
		    SP_HOTSPOT_NO_LINE);
}

static void add_frame(const struct sp_hotspot *vm, const struct sp_hotspot_frame *frame)
{
	struct sp_hotspot_blob blob;

	if (sp_hotspot_is_interpreter(vm, frame->pc))
		add_interpreted(vm, frame);
	else if (frame->pc == vm->call_stub_return)
		add(vm->walk, 0, 0, SP_HOTSPOT_IN_CALL_STUB);
	else if (!sp_hotspot_find_blob(vm, frame->pc, &blob))
		return;
	else if (blob.is_nmethod)
		add_compiled(vm, frame, &blob);
	else
		add(vm->walk, sp_hotspot_get(vm, blob.address, SP_HOTSPOT_BLOB_NAME), 0,
		    SP_HOTSPOT_STUB);
}

static void walk_frames(struct sp_interp_walk *walk)
{
	const struct sp_native_stack *native = &walk->native;

	for (sp_u32 level = native->first; level < native->depth; level++) {
		const struct sp_hotspot_frame frame = { native->addresses[level],
							native->stack_pointers[level], level,
							sp_interp_is_interrupted(walk, level) };
		const struct sp_hotspot *vm =
			native->frames[level].object ? NULL : sp_hotspot_open(walk);

		if (!vm || !sp_hotspot_heap_of(vm, frame.pc))
			continue;
		add_frame(vm, &frame);
		if (!sp_interp_end_frame(walk, level))
			return;
	}
}

const struct sp_interp_walker sp_hotspot_walker = {
	.layout_size = sizeof(struct sp_hotspot_layout),
	.walk = walk_frames,
	.describe = sp_hotspot_describe,
	.unwind = sp_hotspot_unwind,
};
