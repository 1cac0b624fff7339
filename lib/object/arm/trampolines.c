// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Recognises by its instructions the code that Arm's unwind data omits or describes wrongly: signal
 * trampolines, and the start of a thread.
 */
#include "lib/object/arm/arm.h"

#define CODE(bytes) bytes, sizeof(bytes) - 1

#define AARCH64_RT_FRAME 312 /* a siginfo, and a ucontext up to its registers */
#define ARM_FRAME 32
#define ARM_RT_FRAME (128 + ARM_FRAME)
#define THREAD_START (-1)

static const struct idiom {
	enum sp_unwind_machine machine;
	int registers_at; /* above the sp */
	const char *code;
	size_t size;
} idioms[] = {
	/* mov x8, #139; svc 0 */
	{ SP_UNWIND_AARCH64, AARCH64_RT_FRAME, CODE("\x68\x11\x80\xd2\x01\x00\x00\xd4") },
	/* mov r7, #119 or #173; svc 0: in ARM, and in both widths of Thumb */
	{ SP_UNWIND_ARM, ARM_FRAME, CODE("\x77\x70\xa0\xe3\x00\x00\x00\xef") },
	{ SP_UNWIND_ARM, ARM_RT_FRAME, CODE("\xad\x70\xa0\xe3\x00\x00\x00\xef") },
	{ SP_UNWIND_ARM, ARM_FRAME, CODE("\x4f\xf0\x77\x07\x00\xdf") },
	{ SP_UNWIND_ARM, ARM_RT_FRAME, CODE("\x4f\xf0\xad\x07\x00\xdf") },
	{ SP_UNWIND_ARM, ARM_FRAME, CODE("\x77\x27\x00\xdf") },
	{ SP_UNWIND_ARM, ARM_RT_FRAME, CODE("\xad\x27\x00\xdf") },
	/* In glibc's clone(): ldr r0, [sp, #4]; ldr ip, [sp], #8; blx ip */
	{ SP_UNWIND_ARM, THREAD_START, CODE("\x01\x98\x5d\xf8\x08\xcb\xe0\x47") },
	{ SP_UNWIND_ARM, THREAD_START, CODE("\x04\x00\x9d\xe5\x08\xc0\x9d\xe4\x3c\xff\x2f\xe1") },
};

/* On both machines, the kernel saves all the registers in DWARF's order. */
static uint32_t rule_of_signal_return(struct compiler *compiler, int registers_at)
{
	int count = compiler->architecture->register_count;
	int word_size = compiler->architecture->word_size;
	struct frame_layout layout = { compiler->architecture->sp, registers_at + count * word_size,
				       .is_signal = true };

	for (int number = 0; number < count; number++)
		layout.saved_at[number] = (number - count) * word_size;
	return rule_of_layout(compiler, layout);
}

static row_list find_idiom(struct compiler *compiler, const GElf_Phdr *segment,
			   const struct idiom *idiom)
{
	const uint8_t *image = compiler->object->image;
	const uint8_t *at = image + segment->p_offset, *end = at + segment->p_filesz;
	row_list rows = { 0 };

	for (; (at = memmem(at, end - at, idiom->code, idiom->size)); at++) {
		uint64_t start = at - image;

		if (start % (compiler->architecture->word_size / 2))
			continue;
		/* A trampoline is looked up as a return address, one byte early. */
		if (idiom->registers_at == THREAD_START)
			rows_add(&rows, start, start + idiom->size,
				 rule_of_kind(compiler, SP_RULE_OUTERMOST));
		else
			rows_add(&rows, start - 1, start + idiom->size,
				 rule_of_signal_return(compiler, idiom->registers_at));
	}
	return rows;
}

row_list rows_from_arm_trampolines(struct compiler *compiler)
{
	const struct object *object = compiler->object;
	row_list rows = { 0 };

	for (size_t i = 0; i < object->segment_count; i++) {
		const GElf_Phdr *segment = &object->segments[i];

		if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
			continue;
		for (const struct idiom *idiom = idioms; idiom < idioms + COUNT_OF(idioms);
		     idiom++) {
			if (idiom->machine == compiler->machine)
				rows_fill(&rows, find_idiom(compiler, segment, idiom));
		}
	}
	return rows;
}
