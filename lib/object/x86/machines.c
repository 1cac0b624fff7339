// SPDX-License-Identifier: GPL-2.0-or-later
/* The descriptors of x86-64 and i386, which recognise prologues and the C runtime's stubs. */
#include "lib/object/unwind/compiler.h"

#include <string.h>

#include "lib/object/x86/plt.h"

#define LONGEST_INSTRUCTION 15
#define MAX_INTERVENING 4

/* The length of a common move or sum that leaves sp alone, or 0 for any other instruction. */
static size_t harmless_length(enum sp_unwind_machine machine, const uint8_t *code)
{
	static const char with_modrm[] = "\x01\x03\x29\x2b\x31\x39\x3b\x63\x83\x85\x89\x8b\x8d";
	unsigned prefix = machine == SP_UNWIND_X86_64 && (*code & 0xf0) == 0x40 ? *code : 0;
	const uint8_t *opcode = code + !!prefix;

	if ((*opcode & 0xf8) == 0xb8)
		return !!prefix + (prefix & 8 ? 9 : 5);
	if (!*opcode || !strchr(with_modrm, *opcode))
		return 0;

	bool names_sp = (opcode[1] & 0xc7) == 0xc4 || (opcode[1] & 0x38) == 0x20;

	return names_sp ? 0
			: !!prefix + 1 + sp_x86_operand_length(opcode[1], opcode[2]) +
				  (*opcode == 0x83);
}

/* Compilers put other work between "push %bp" and "mov %sp, %bp". 0 if the second is missing. */
static size_t distance_to_link(enum sp_unwind_machine machine, const uint8_t *push, size_t size)
{
	uint8_t code[(MAX_INTERVENING + 2) * LONGEST_INSTRUCTION] = { 0 };
	size_t at = 1;

	memcpy(code, push, size < sizeof(code) ? size : sizeof(code));
	for (int i = 0; i <= MAX_INTERVENING; i++) {
		if (sp_x86_links_frame(machine, code + at))
			return at;

		size_t length = harmless_length(machine, code + at);

		if (!length)
			break;
		at += length;
	}
	return 0;
}

static size_t find_prologue(const struct compiler *compiler, const uint8_t *code, size_t size)
{
	const uint8_t *end = code + size;

	for (const uint8_t *push = code; (push = memchr(push, SP_X86_PUSH_BP, end - push));
	     push++) {
		size_t distance = distance_to_link(compiler->machine, push, end - push);

		if (distance)
			return push - code + distance;
	}
	return size;
}

static size_t entry_length(const uint8_t *code, size_t size)
{
	return size > 4 && !memcmp(code, "\xf3\x0f\x1e", 3) ? 5 : 1;
}

/* The kernel's struct ucontext lies at sp, with the registers in this order from byte 40 on. */
static uint32_t rule_of_signal_return(struct compiler *compiler)
{
	static const uint8_t order[] = {
		SP_X86_64_R8,  SP_X86_64_R9,  SP_X86_64_R10, SP_X86_64_R11, SP_X86_64_R12,
		SP_X86_64_R13, SP_X86_64_R14, SP_X86_64_R15, SP_X86_64_DI,  SP_X86_64_SI,
		SP_X86_64_BP,  SP_X86_64_BX,  SP_X86_64_DX,  SP_X86_64_AX,  SP_X86_64_CX,
		SP_X86_64_SP,  SP_X86_64_IP,
	};
	struct rule_program program = { 0 };

	program_begin_clause(&program, SP_OP_CLAUSE_CFA, 0);
	program_add(&program, SP_OP_REGISTER, SP_X86_64_SP, 40);
	for (size_t i = 0; i < COUNT_OF(order); i++) {
		program_begin_clause(&program, SP_OP_CLAUSE_SAVED_AT, order[i]);
		program_add(&program, SP_OP_CFA, 0, (int)i * 8);
	}
	return rule_of_program(compiler, SP_RULE_SIGNAL, &program);
}

/* The parent has its return address at sp. The child, where %rax is 0, has none: that gives 0. */
static uint32_t rule_of_clone_return(struct compiler *compiler)
{
	struct rule_program program = { 0 };

	program_begin_clause(&program, SP_OP_CLAUSE_CFA, 0);
	program_add(&program, SP_OP_REGISTER, SP_X86_64_SP, 8);
	program_begin_clause(&program, SP_OP_CLAUSE_VALUE, SP_X86_64_IP);
	program_add(&program, SP_OP_REGISTER, SP_X86_64_AX, 0);
	program_add(&program, SP_OP_JUMP_IF, 0, 4);
	program_add(&program, SP_OP_CONSTANT, 0, 0);
	program_add(&program, SP_OP_JUMP, 0, 6);
	program_add(&program, SP_OP_CFA, 0, -8);
	program_add(&program, SP_OP_LOAD, 0, 8);
	return rule_of_program(compiler, SP_RULE_PROGRAM, &program);
}

/*
 * GCC's crtbegin.o, which runs as each object is loaded and unloaded: deregister_tm_clones() and
 * register_tm_clones(), which never touch the stack, and then __do_global_dtors_aux().
 */
static void add_crtbegin_rows(struct compiler *compiler, row_list *rows, uint64_t start,
			      uint64_t end)
{
	/*
	 * The division in the second function, which starts in the 16 bytes before this distance.
	 */
	static const char division[] =
		"\x48\x89\xf0\x48\xc1\xee\x3f\x48\xc1\xf8\x03\x48\x01\xc6\x48\xd1\xfe";
	enum {
		DIVISION_AT = 12,
		SECOND_AT = 0x30,
		THIRD_AT = 0x70,
		TEST_SIZE = 9,
		SIZE = 0x90
	};
	const uint8_t *image = compiler->object->image;
	const uint8_t *found = memmem(image + start, end - start < 4096 ? end - start : 4096,
				      division, sizeof(division) - 1);

	if (!found || found < image + start + SECOND_AT + DIVISION_AT)
		return;

	uint64_t first = ((found - image - DIVISION_AT) & ~15ULL) - SECOND_AT;

	if (first < start || first + SIZE > end)
		return;

	uint64_t push = first + THIRD_AT + entry_length(image + first + THIRD_AT, SIZE - THIRD_AT) -
			1 + TEST_SIZE;
	size_t link = image[push] == SP_X86_PUSH_BP
			      ? distance_to_link(compiler->machine, image + push, end - push)
			      : 0;

	if (!link)
		return;
	rows_add(rows, first, push + 1, rule_of_frame_size(compiler, 0));
	rows_add(rows, first, push + link, rule_of_frame_size(compiler, 8));
}

static void add_runtime_stubs(struct compiler *compiler, row_list *rows,
			      const struct bare_code *code)
{
	/* glibc ends clone()'s CFI before "syscall; test %rax, %rax; jl error; jz child; ret". */
	static const char clone_return[] = "\x0f\x05\x48\x85\xc0\x7c";
	static const size_t clone_return_length = 10;
	/* "mov $SYS_rt_sigreturn, %rax; syscall", as in musl and Go. */
	static const char signal_return[] = "\x48\xc7\xc0\x0f\0\0\0\x0f\x05";
	const uint8_t *image = compiler->object->image;
	uint64_t start = code->start, end = code->end;

	if (end - start == clone_return_length &&
	    !memcmp(image + start, clone_return, sizeof(clone_return) - 1))
		rows_add(rows, start, end, rule_of_clone_return(compiler));

	const uint8_t *found =
		memmem(image + start, end - start, signal_return, sizeof(signal_return) - 1);

	/* It is looked up as a return address, one byte early, and after its system call. */
	if (found && found > image)
		rows_add(rows, found - image - 1, found - image + sizeof(signal_return),
			 rule_of_signal_return(compiler));
	add_crtbegin_rows(compiler, rows, start, end);
}

/* The linker joins it from pieces, all calls, between one that aligns sp and one that returns. */
static void add_joined_function(struct compiler *compiler, row_list *rows, const char *name)
{
	static const char prologue[] = "\x48\x83\xec\x08", epilogue[] = "\x48\x83\xc4\x08\xc3";
	const size_t prologue_size = sizeof(prologue) - 1, epilogue_size = sizeof(epilogue) - 1;
	GElf_Shdr header;
	size_t available;
	const uint8_t *code =
		elf_section_named(compiler->object->elf, name, &header)
			? object_bytes_at(compiler->object, header.sh_addr, &available)
			: NULL;

	if (!code || header.sh_size > available || header.sh_size < prologue_size + epilogue_size)
		return;

	uint64_t start = code - compiler->object->image, end = start + header.sh_size;
	size_t body = entry_length(code, header.sh_size) - 1 + prologue_size;

	if (memcmp(code + body - prologue_size, prologue, prologue_size) != 0 ||
	    memcmp(code + header.sh_size - epilogue_size, epilogue, epilogue_size) != 0)
		return;
	rows_add(rows, start, start + body, rule_of_frame_size(compiler, 0));
	rows_add(rows, start, end - 1, rule_of_frame_size(compiler, 8));
	rows_add(rows, start, end, rule_of_frame_size(compiler, 0));
}

/*
 * A coroutine's return address is the start of glibc's __start_context, and is looked up before it.
 */
static row_list rows_before_contexts(struct compiler *compiler, const row_list *known)
{
	/* mov %rbx, %rsp; mov (%rsp), %rdi; test %rdi, %rdi */
	static const char start_context[] = "\x48\x89\xdc\x48\x8b\x3c\x24\x48\x85\xff";
	const size_t size = sizeof(start_context) - 1;
	row_list rows = { 0 };
	uint64_t covered = 0;

	vector_each(row, known) {
		const uint8_t *code = compiler->object->image + row->start;
		size_t length = row->end - row->start;

		if (row->start > covered && length > size + 4 &&
		    !memcmp(code + entry_length(code, length) - 1, start_context, size))
			rows_add(&rows, row->start - 1, row->start,
				 rule_of_kind(compiler, SP_RULE_ROOT));
		covered = row->end;
	}
	return rows;
}

static row_list runtime_rows(struct compiler *compiler, const row_list *known)
{
	row_list rows = { 0 }, roots;

	add_joined_function(compiler, &rows, ".init");
	add_joined_function(compiler, &rows, ".fini");
	roots = rows_before_contexts(compiler, known);
	rows_fill(&rows, &roots);
	return rows;
}

const struct machine x86_64_machine = {
	.elf_machine = EM_X86_64,
	.elf_class = ELFCLASS64,
	.unwind = SP_UNWIND_X86_64,
	.multiarch = "x86_64-linux-gnu",
	.decode_plt = decode_x86_plt,
	.runtime_rows = runtime_rows,
	.read_bare_code = add_runtime_stubs,
	.find_prologue = find_prologue,
	.entry_length = entry_length,
};

const struct machine i386_machine = {
	.elf_machine = EM_386,
	.elf_class = ELFCLASS32,
	.unwind = SP_UNWIND_I386,
	.multiarch = "i386-linux-gnu",
	.decode_plt = decode_x86_plt,
	.find_prologue = find_prologue,
	.entry_length = entry_length,
};
