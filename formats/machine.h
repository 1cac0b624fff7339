/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the walker and the table compiler know about a machine. Register numbers are DWARF's. */
#ifndef SPILE_FORMATS_MACHINE_H
#define SPILE_FORMATS_MACHINE_H

#include "formats/arm.h"
#include "formats/unwind_table.h"

/* Indexes of sp_unwind_walk.registers. */
enum sp_x86_64_register {
	SP_X86_64_AX,
	SP_X86_64_DX,
	SP_X86_64_CX,
	SP_X86_64_BX,
	SP_X86_64_SI,
	SP_X86_64_DI,
	SP_X86_64_BP,
	SP_X86_64_SP,
	SP_X86_64_R8,
	SP_X86_64_R9,
	SP_X86_64_R10,
	SP_X86_64_R11,
	SP_X86_64_R12,
	SP_X86_64_R13,
	SP_X86_64_R14,
	SP_X86_64_R15,
	SP_X86_64_IP,
};

enum sp_i386_register {
	SP_I386_AX,
	SP_I386_CX,
	SP_I386_DX,
	SP_I386_BX,
	SP_I386_SP,
	SP_I386_BP,
	SP_I386_SI,
	SP_I386_DI,
	SP_I386_IP,
};

/* The state of the frame record (saved fp and return address) in a function that has one. */
enum sp_frame_state {
	SP_FRAME_LINKED, /* fp points at it */
	SP_FRAME_ABSENT, /* the return address is where the call left it */
	SP_FRAME_PUSHED, /* sp points at it */
};

#define SP_CODE_SAMPLE 8

typedef bool sp_read_code(void *source, sp_u64 address, void *to, sp_size size);
/* Infers the state from the instructions that start at `pc`. */
typedef enum sp_frame_state sp_frame_state_fn(sp_u64 pc, sp_read_code *read, void *source);
/* Whether these SP_CODE_SAMPLE bytes can end with a call instruction. */
typedef bool sp_ends_with_call_fn(const sp_u8 *code);

struct sp_unwind_architecture {
	sp_u8 word_size;
	sp_u8 register_count;
	sp_u8 pc, sp, fp;
	sp_u8 link; /* where a call leaves the return address; 0 if it pushes it */
	sp_u8 preserved_count;
	sp_u8 preserved[SP_UNWIND_PRESERVED];
	sp_frame_state_fn *frame_state; /* NULL if there is no standard frame record */
	sp_ends_with_call_fn *ends_with_call;
};

extern const struct sp_unwind_architecture sp_unwind_architectures[SP_UNWIND_MACHINES];

sp_frame_state_fn sp_x86_64_frame_state, sp_i386_frame_state, sp_aarch64_frame_state;
sp_ends_with_call_fn sp_x86_ends_with_call, sp_aarch64_ends_with_call, sp_arm_ends_with_call;
bool sp_arm_ends_with_system_call(const sp_u8 *code);

#define SP_X86_PUSH_BP 0x55

bool sp_x86_links_frame(enum sp_unwind_machine machine, const sp_u8 *code);

/* The length of an operand with this ModRM byte and, if it has one, this SIB byte. */
int sp_x86_operand_length(sp_u8 modrm, sp_u8 sib);

#endif
