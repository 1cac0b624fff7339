/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A made-up process with an interpreter, as the host of its walker. It holds no pointers, so its
 * bytes are also an input of the fuzzer.
 */
#ifndef SPILE_TESTSUITE_INTERP_PROCESS_H
#define SPILE_TESTSUITE_INTERP_PROCESS_H

#include "runtime/core/interpreters/walker.h"

#define PROCESS_MEMORY_START 0x1000 /* the interpreter is loaded with no bias */
#define PROCESS_MEMORY_SIZE 0x3000
#define PROCESS_LAYOUT_SIZE 1024
#define PROCESS_MAX_NATIVE 16
#define PROCESS_FRAME_SIZE 128 /* of a native frame; the stack starts the memory */
#define PROCESS_CAPACITY 32    /* for script frames */

struct interp_process {
	/*
	 * A letter for each native frame, innermost first: 'L' in the loop, 'i' elsewhere in the
	 * interpreter, 'g' in generated code, 'c' in another object. A final '.' truncates the
	 * stack.
	 */
	char native[PROCESS_MAX_NATIVE];
	sp_u64 thread_pointer;
	sp_u64 registers[SP_UNWIND_REGISTERS]; /* the same in every frame */
	sp_u32 machine;			       /* odd for arm64 */
	sp_u32 used;			       /* bytes of `memory` */
	sp_u64 interpreter;
	sp_u64 layout[PROCESS_LAYOUT_SIZE / sizeof(sp_u64)];
	sp_u8 memory[PROCESS_MEMORY_SIZE];
};

/* `interpreter` is its number. The layout and the memory start as zeros. */
void process_init(struct interp_process *process, sp_u32 interpreter, const char *native);

/* The address of new zero-filled memory, aligned to 16. */
sp_u64 process_alloc(struct interp_process *process, size_t size);
void process_write(struct interp_process *process, sp_u64 address, const void *bytes, size_t size);
/* An integer of up to 8 bytes. */
void process_store(struct interp_process *process, sp_u64 address, sp_u64 value, size_t size);

/* A new object. Each field is an offset and a word, and later ones overwrite earlier ones. */
#define PROCESS_OBJECT(process, size, ...)                                                         \
	process_object(process, size, (const sp_u64[][2]){ __VA_ARGS__ },                          \
		       sizeof((const sp_u64[][2]){ __VA_ARGS__ }) / sizeof(sp_u64[2]))
sp_u64 process_object(struct interp_process *process, size_t size, const sp_u64 (*fields)[2],
		      size_t count);
/* Appends text at an offset in the newest object, and returns that. */
sp_u64 process_add_text(struct interp_process *process, sp_u64 object, size_t offset,
			const char *text);

static inline sp_u64 process_stack_at(sp_u32 level)
{
	return PROCESS_MEMORY_START + level * PROCESS_FRAME_SIZE;
}

/* Sets the address of a generated frame, which must have a callee. */
static inline void process_return_to(struct interp_process *process, sp_u32 level, sp_u64 address)
{
	process_store(process, process_stack_at(level) - sizeof(address), address, sizeof(address));
}

/*
 * The merged stack, as "c inner@file:3 outer@file:9 L c", where a marker is "?CAUSE" with the
 * number of its cause. It is valid until the next call. It aborts if the framework's rules are
 * broken. The cache lasts from one call to the next.
 */
const char *process_walk(const struct interp_process *process);

/* Calls the walker's unwind() on a frame. */
bool process_unwind(const struct interp_process *process, struct sp_interp_step *step);

/* The calls of sp_interp_host_read() and sp_interp_host_gather() in the last walk. */
extern unsigned process_reads;

/* Frees all that the cache and the store of names hold. */
void process_forget(void);

#endif
