// SPDX-License-Identifier: GPL-2.0-or-later
/* The descriptors of x86-64 and i386, and the C runtime's code that no analysis can understand. */
#include <string.h>

#include "lib/object/x86/code.h"
#include "lib/object/x86/go_stacks.h"
#include "lib/object/x86/plt.h"

#define CODE(bytes) bytes, sizeof(bytes) - 1
#define ENDBR_SIZE 4
#define LINK_SIZE 3 /* of "mov %rsp, %rbp" */

/* The bytes of the nops that assemblers and linkers pad with. */
#define X86_64_PADDING "\x0f\x1f\x2e\x40\x44\x66\x80\x84\x90\xcc"
#define I386_PADDING X86_64_PADDING "\x26\x27\x74\x76\x8d\xb4\xb6\xbc"

/* The order of the registers in the kernel's struct sigcontext. */
#define SKIPPED UINT8_MAX
static const uint8_t x86_64_context[] = {
	SP_X86_64_R8,  SP_X86_64_R9,  SP_X86_64_R10, SP_X86_64_R11, SP_X86_64_R12, SP_X86_64_R13,
	SP_X86_64_R14, SP_X86_64_R15, SP_X86_64_DI,  SP_X86_64_SI,  SP_X86_64_BP,  SP_X86_64_BX,
	SP_X86_64_DX,  SP_X86_64_AX,  SP_X86_64_CX,  SP_X86_64_SP,  SP_X86_64_IP,
};
static const uint8_t i386_context[] = {
	SKIPPED,    SKIPPED,	SKIPPED,    SKIPPED,	SP_I386_DI,
	SP_I386_SI, SP_I386_BP, SP_I386_SP, SP_I386_BX, SP_I386_DX,
	SP_I386_CX, SP_I386_AX, SKIPPED,    SKIPPED,	SP_I386_IP,
};

/* The signal trampolines of musl and Go. The rule is for `size` bytes of `code`, from `skip`. */
static const struct trampoline {
	enum sp_unwind_machine machine;
	int context_at; /* above the sp */
	const char *code;
	size_t code_size;
	size_t skip, size;
} trampolines[] = {
	/* mov $SYS_rt_sigreturn, %rax; syscall */
	{ SP_UNWIND_X86_64, 40, CODE("\x48\xc7\xc0\x0f\0\0\0\x0f\x05"), 0, 9 },
	{ SP_UNWIND_X86_64, 40, CODE("\xb8\x0f\0\0\0\x0f\x05"), 0, 7 },
	/* mov $SYS_rt_sigreturn, %eax; int $0x80 */
	{ SP_UNWIND_I386, 160, CODE("\xb8\xad\0\0\0\xcd\x80"), 0, 7 },
	/* pop %eax; mov $SYS_sigreturn, %eax; int $0x80 */
	{ SP_UNWIND_I386, 4, CODE("\x58\xb8\x77\0\0\0\xcd\x80"), 0, 1 },
	{ SP_UNWIND_I386, 0, CODE("\x58\xb8\x77\0\0\0\xcd\x80"), 1, 7 },
};

static uint32_t rule_of_signal_return(struct compiler *compiler, int context_at)
{
	bool is_i386 = compiler->machine == SP_UNWIND_I386;
	const uint8_t *order = is_i386 ? i386_context : x86_64_context;
	int count = is_i386 ? COUNT_OF(i386_context) : COUNT_OF(x86_64_context);
	int word_size = compiler->architecture->word_size;
	struct frame_layout layout = { compiler->architecture->sp, context_at + count * word_size,
				       .is_signal = true };

	for (int i = 0; i < count; i++)
		if (order[i] != SKIPPED)
			layout.saved_at[order[i]] = (i - count) * word_size;
	return rule_of_layout(compiler, layout);
}

static row_list find_trampoline(struct compiler *compiler, const row_list *gaps,
				const struct trampoline *trampoline)
{
	const uint8_t *image = compiler->object->image;
	row_list rows = { 0 };

	vector_each(gap, gaps) {
		const uint8_t *at = image + gap->start, *end = image + gap->end;

		/* A trampoline is looked up as a return address, one byte early. */
		for (; (at = memmem(at, end - at, trampoline->code, trampoline->code_size)); at++)
			rows_add(&rows, at - image + trampoline->skip - 1,
				 at - image + trampoline->skip + trampoline->size,
				 rule_of_signal_return(compiler, trampoline->context_at));
	}
	return rows;
}

/* glibc ends clone()'s CFI before "syscall; test %rax, %rax; jl error; jz child; ret". */
static row_list find_clone_returns(struct compiler *compiler, const row_list *gaps)
{
	static const size_t size = 10;
	struct frame_layout layout = { SP_X86_64_SP, 8, .saved_at[SP_X86_64_IP] = -8,
				       .follows_clone = true };
	row_list rows = { 0 };

	vector_each(gap, gaps)
		if (gap->end - gap->start == size &&
		    !memcmp(compiler->object->image + gap->start, CODE("\x0f\x05\x48\x85\xc0\x7c")))
			rows_add(&rows, gap->start, gap->end, rule_of_layout(compiler, layout));
	return rows;
}

/* On i386 that code is "int $0x80; pop %edi; pop %esi; pop %ebx", and then the same test. */
static row_list find_i386_clone_returns(struct compiler *compiler, const row_list *gaps)
{
	static const uint8_t popped[] = { SP_I386_DI, SP_I386_SI, SP_I386_BX };
	static const size_t row_starts[] = { 0, 3, 4, 5, 16 };
	const int pops = COUNT_OF(popped);
	row_list rows = { 0 };

	vector_each(gap, gaps) {
		if (gap->end - gap->start < row_starts[pops + 1] ||
		    memcmp(compiler->object->image + gap->start,
			   CODE("\xcd\x80\x5f\x5e\x5b\x85\xc0\x0f\x8c")) != 0)
			continue;
		for (int done = 0; done <= pops; done++) {
			struct frame_layout layout = { SP_I386_SP, 4 * (pops - done + 1),
						       .saved_at[SP_I386_IP] = -4,
						       .follows_clone = true };

			for (int i = done; i < pops; i++)
				layout.saved_at[popped[i]] = -4 * (pops - i + 1);
			rows_add(&rows, gap->start + row_starts[done],
				 gap->start + row_starts[done + 1],
				 rule_of_layout(compiler, layout));
		}
	}
	return rows;
}

/* A coroutine returns to the start of glibc's __start_context, which is looked up a byte early. */
static row_list find_context_starts(struct compiler *compiler, const row_list *known)
{
	/* mov %rbx, %rsp; mov (%rsp), %rdi; test %rdi, %rdi */
	static const char start_context[] = "\x48\x89\xdc\x48\x8b\x3c\x24\x48\x85\xff";
	const size_t size = sizeof(start_context) - 1;
	row_list rows = { 0 };
	uint64_t covered = 0;

	/* A dynamically linked program does not contain it, and may be large. */
	if (object_dynamic_value(compiler->object, DT_NEEDED) &&
	    !object_dynamic_value(compiler->object, DT_SONAME))
		return rows;
	vector_each(row, known) {
		const uint8_t *code = compiler->object->image + row->start;

		if (row->start > covered && row->end - row->start > size + ENDBR_SIZE &&
		    (!memcmp(code, start_context, size) ||
		     !memcmp(code + ENDBR_SIZE, start_context, size)))
			rows_add(&rows, row->start - 1, row->start,
				 rule_of_kind(compiler, SP_RULE_OUTERMOST));
		covered = row->end;
	}
	return rows;
}

static row_list runtime_rows(struct compiler *compiler, const struct uncovered_code *uncovered)
{
	row_list rows = { 0 };

	for (size_t i = 0; i < COUNT_OF(trampolines); i++)
		if (trampolines[i].machine == compiler->machine)
			rows_fill(&rows,
				  find_trampoline(compiler, &uncovered->gaps, &trampolines[i]));
	if (compiler->machine == SP_UNWIND_X86_64) {
		rows_fill(&rows, find_clone_returns(compiler, &uncovered->gaps));
		rows_fill(&rows, find_context_starts(compiler, uncovered->known));
	} else {
		rows_fill(&rows, find_i386_clone_returns(compiler, &uncovered->gaps));
	}
	return rows;
}

static size_t find_prologue(const struct compiler *compiler, const uint8_t *code, size_t size)
{
	const uint8_t *end = code + size;

	for (const uint8_t *push = code; (push = memchr(push, SP_X86_PUSH_BP, end - push)); push++)
		if (end - push > LINK_SIZE && sp_x86_links_frame(compiler->machine, push + 1))
			return push + 1 - code;
	return size;
}

const struct machine x86_64_machine = {
	.elf_machine = EM_X86_64,
	.elf_class = ELFCLASS64,
	.unwind = SP_UNWIND_X86_64,
	.multiarch = "x86_64-linux-gnu",
	.padding_bytes = X86_64_PADDING,
	.derives_all_paths = true,
	.decode_plt = decode_x86_plt,
	.override_rows = rows_from_go_stack_switches,
	.corrections = x86_correct_glibc,
	.runtime_rows = runtime_rows,
	.derive_rows = x86_derive_rows,
	.find_prologue = find_prologue,
};

const struct machine i386_machine = {
	.elf_machine = EM_386,
	.elf_class = ELFCLASS32,
	.unwind = SP_UNWIND_I386,
	.multiarch = "i386-linux-gnu",
	.padding_bytes = I386_PADDING,
	.derives_all_paths = true,
	.decode_plt = decode_x86_plt,
	.corrections = x86_correct_glibc,
	.runtime_rows = runtime_rows,
	.derive_rows = x86_derive_rows,
	.find_prologue = find_prologue,
};
