// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Recognises LuaJIT. Its releases are not numbered and forks add fields, so the offsets are taken
 * from its interpreter, which is written in assembly and is the same whatever the compiler.
 */
#include "formats/interpreters/luajit.h"

#include <string.h>

#include "lib/object/interpreters/callees.h"

#define ANY "????"

/* The 32 bits that ANY stands for in the first match of a pattern, or 0. */
static uint32_t find_operand(const uint8_t *code, size_t size, const char *pattern)
{
	const size_t length = strlen(pattern), before = strstr(pattern, ANY) - pattern;
	const size_t after = before + strlen(ANY);
	uint32_t operand = 0;

	for (size_t at = 0; at + length <= size; at++) {
		if (!memcmp(code + at, pattern, before) &&
		    !memcmp(code + at + after, pattern + after, length - after)) {
			memcpy(&operand, code + at + before, sizeof(operand));
			break;
		}
	}
	return operand;
}

/* An offset from the dispatch table becomes one from the global state. */
static uint32_t find_field(const struct sp_luajit_layout *layout, const uint8_t *code, size_t size,
			   const char *pattern)
{
	const uint32_t offset = find_operand(code, size, pattern);

	return offset ? layout->dispatch + offset : 0;
}

static bool has_code(const uint8_t *code, size_t size, const char *bytes)
{
	return memmem(code, size, bytes, strlen(bytes));
}

static bool recognize(struct recognition *found)
{
	struct sp_luajit_layout *layout = found->layout;
	const struct code_range loop = largest_callee(found, "lua_pcall", 1);
	size_t size = 0;
	const uint8_t *code = object_bytes_at(found->object, loop.start, &size);

	/* The profiler came with 2.1. */
	if (!find_symbol(found->object, "luaJIT_profile_start", NULL)) {
		set_release(found, "older than 2.1");
		return refuse(found, UNKNOWN_VERSION);
	}
	set_release(found, "2.1");
	if (found->machine != SP_UNWIND_X86_64)
		return refuse(found, "it is supported only on x86-64");
	if (!code || !loop.size || loop.size > size)
		return refuse(found, UNKNOWN_LAYOUT);
	size = loop.size;
	/* mov r14, L->glref; add r14, ANY */
	layout->dispatch = find_operand(code, size, "\x4c\x8b\x75\x10\x49\x81\xc6" ANY);
	if (!layout->dispatch)
		return refuse(found, "it was built without 64-bit references (GC64)");
	/* mov dword [r14 + ANY], -1 */
	layout->vm_state = find_field(layout, code, size, "\x41\xc7\x86" ANY "\xff\xff\xff\xff");
	/* mov [r14 + ANY], rdx */
	layout->jit_base = find_field(layout, code, size, "\x49\x89\x96" ANY);
	/* mov rcx, [r14 + ANY]; mov rax, [rcx + rax * 8]; mov rax, trace->mcode */
	layout->traces = find_field(layout, code, size,
				    "\x49\x8b\x8e" ANY "\x48\x8b\x04\xc1\x48\x8b\x40\x58");
	if (!layout->vm_state || !layout->jit_base || !layout->traces)
		return refuse(found, UNKNOWN_LAYOUT);
	/* neg esi; call: it came with errors in traces, for which snapshots got their offsets. */
	if (!has_code(code, size, "\xf7\xde\xe8"))
		return refuse(found, "it is older than mid-2021");
	/* cmp ebp, FUNCF; jb: a new opcode would move it. */
	if (!has_code(code, size,
		      (const char[]){ '\x83', '\xfd', SP_LUAJIT_FIRST_HEADER, '\x72', 0 }))
		return refuse(found, UNKNOWN_LAYOUT);
	layout->in_loop = loop.start + 1;
	add_loop(found, loop.start, loop.size);
	return true;
}

const struct recognizer luajit_recognizer = {
	.markers = { "luaJIT_setmode" },
	.layout_size = sizeof(struct sp_luajit_layout),
	.recognize = recognize,
};
