/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One step through HotSpot's generated code on x86-64. Private to hotspot_x86*.c. */
#ifndef SPILE_CORE_INTERPRETERS_HOTSPOT_X86_H
#define SPILE_CORE_INTERPRETERS_HOTSPOT_X86_H

#include "hotspot.h"
#include "x86_code.h"

#define MAX_FRAME_SIZE (1 << 20)

struct unwinding {
	const struct sp_hotspot *vm;
	const struct sp_hotspot_frame *frame;
	struct sp_interp_step *caller;
};

bool sp_hotspot_step_interpreted(const struct unwinding *u);

static inline sp_u64 try_word(const struct sp_hotspot *vm, sp_u64 address)
{
	return sp_interp_try_word(vm->walk, address);
}

/* 0 if it is not known. */
static inline sp_u64 register_of(const struct sp_hotspot *vm, const struct sp_hotspot_frame *frame,
				 sp_u32 encoding)
{
	static const sp_u8 numbers[] = { SP_X86_64_AX, SP_X86_64_CX, SP_X86_64_DX, SP_X86_64_BX,
					 SP_X86_64_SP, SP_X86_64_BP, SP_X86_64_SI, SP_X86_64_DI };
	const sp_u32 number = encoding < sizeof(numbers) ? numbers[encoding] : encoding;
	sp_u64 value;

	return sp_interp_register(vm->walk, frame->level, number, &value) ? value : 0;
}

static inline bool follows_call(const struct sp_hotspot *vm, sp_u64 address)
{
	const sp_u64 before = try_word(vm, address - SP_CODE_SAMPLE);

	return sp_x86_ends_with_call((const sp_u8 *)&before);
}

/* The interpreter calls methods by a push and a jump. */
static inline bool is_return_address(const struct sp_hotspot *vm, sp_u64 address)
{
	return sp_hotspot_is_interpreter(vm, address) || follows_call(vm, address);
}

/* Only the call stub and upcall stubs are called by anything but generated code. */
static inline bool is_java_return_address(const struct sp_hotspot *vm, sp_u64 address)
{
	return sp_hotspot_heap_of(vm, address) && is_return_address(vm, address);
}

static inline bool set_caller(const struct unwinding *u, sp_u64 pc, sp_u64 sp, sp_u64 fp)
{
	u->caller->pc = pc;
	u->caller->sp = sp;
	u->caller->fp = fp;
	return pc;
}

/* `record` has the caller's rbp, and then the return address. */
static inline bool follow_record(const struct unwinding *u, sp_u64 record)
{
	return set_caller(u, try_word(u->vm, record + SP_WORD), record + 2ULL * SP_WORD,
			  try_word(u->vm, record));
}

/* For code that has no frame. */
static inline bool return_to(const struct unwinding *u, sp_u64 pc, sp_u64 sp)
{
	return set_caller(u, pc, sp, register_of(u->vm, u->frame, RBP));
}

static inline bool return_by_stack(const struct unwinding *u)
{
	return return_to(u, try_word(u->vm, u->frame->sp), u->frame->sp + SP_WORD);
}

/* 0 unless rbp points at most `limit` bytes up the stack. */
static inline sp_u64 frame_pointer(const struct sp_hotspot *vm,
				   const struct sp_hotspot_frame *frame, sp_u64 limit)
{
	const sp_u64 fp = register_of(vm, frame, RBP);

	return fp - frame->sp <= limit && fp % SP_WORD == 0 ? fp : 0;
}

#endif
