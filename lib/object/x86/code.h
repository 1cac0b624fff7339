/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * x86 code that has no unwind data, decoded into an array of instructions with their effects on the
 * stack frame and the control flow between them. Register numbers are DWARF's.
 */
#ifndef SPILE_OBJECT_X86_CODE_H
#define SPILE_OBJECT_X86_CODE_H

#include "lib/disasm/disasm.h"
#include "lib/object/unwind/compiler.h"

#define GENERAL_REGISTERS 16
#define NO_REGISTER GENERAL_REGISTERS
#define NO_TARGET UINT32_MAX

enum effect {
	EFFECT_NONE,
	EFFECT_PUSH,	     /* of `reg`, which may be NO_REGISTER */
	EFFECT_POP,	     /* likewise */
	EFFECT_ADDRESS,	     /* reg = base + operand; for a jump, only if it is not taken */
	EFFECT_LOAD,	     /* reg = *(base + operand) */
	EFFECT_STORE,	     /* *(base + operand) = reg, which may be NO_REGISTER */
	EFFECT_LEAVE,	     /* sp = fp, then fp is popped */
	EFFECT_ALIGN_SP,     /* and $-N, %rsp */
	EFFECT_COMPARE_SP,   /* with `base` */
	EFFECT_SET_AX,	     /* to `operand`, which may be the number of a system call */
	EFFECT_SYSTEM_CALL,  /* possibly through the vDSO */
	EFFECT_CLEAR_FP,     /* xor %ebp, %ebp */
	EFFECT_START_THREAD, /* the first instruction that only the child of clone() runs */
};

/* Where a call or a jump leads, if not to a decoded instruction. */
enum destination {
	DESTINATION_UNKNOWN,
	DESTINATION_FUNCTION, /* one that has unwind data, or is imported */
	DESTINATION_NORETURN, /* an imported function that never returns */
};

struct x86_instruction {
	uint32_t offset;
	uint32_t target; /* the index of the instruction that it calls or jumps to, or NO_TARGET */
	uint32_t taken_by; /* that of an instruction that takes its address, or NO_TARGET */
	int32_t operand;
	uint16_t written; /* bit N: it overwrites register N, other than by its `effect` */
	uint16_t popped;  /* if can_return: the bytes of arguments that the return removes */
	uint8_t length, reg, base;
	enum control_flow flow : 8; /* FLOW_OTHER also for bytes that are no instruction */
	enum effect effect : 8;
	enum destination destination : 8;
	bool is_conditional : 1, is_indirect : 1, is_padding : 1;
	bool has_next : 1;	  /* the next in the array follows it in the file */
	bool is_function : 1;	  /* a symbol or a call says that a function starts here */
	bool is_label : 1;	  /* some instruction jumps here */
	bool is_remote_label : 1; /* code in another function jumps here, or takes the address */
	bool can_return : 1;	  /* some path from here may return to the caller */
	bool follows_clone : 1;	  /* both the parent and the new thread run it */
};

typedef VECTOR(struct x86_instruction) x86_code; /* sorted by offset */

/* effects.c: sets the effect and its operands, and `written`. */
void x86_find_effect(const struct compiler *compiler, const struct disassembler *disassembler,
		     const struct instruction *decoded, struct x86_instruction *instruction);

/* code.c. The caller frees the items. */
x86_code x86_decode(struct compiler *compiler, const struct uncovered_code *uncovered);
/* The index of the instruction that starts at a file offset, or NO_TARGET. */
uint32_t x86_instruction_at(const x86_code *code, uint64_t offset);
/* The index of the first instruction after this one that is not padding, or NO_TARGET. */
uint32_t x86_skip_padding(const x86_code *code, uint32_t index);

/* noreturn.c */
typedef VECTOR(struct noreturn_slot { uint64_t address; }) noreturn_slots;

/* The GOT slots of imported functions that never return, sorted. The caller frees the items. */
noreturn_slots x86_noreturn_imports(const struct object *object);
/* Sets `can_return` and `popped` of every instruction. */
void x86_find_returns(x86_code *code);
/* False if there is any sign that this call does not return to the instruction after it. */
bool x86_call_returns(const x86_code *code, uint32_t index);

/* derive.c */
row_list x86_derive_rows(struct compiler *compiler, const struct uncovered_code *uncovered);

/* glibc_cfi.c */
row_list x86_correct_glibc(struct compiler *compiler, const row_list *rows);

#endif
