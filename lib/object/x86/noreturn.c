// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the calls that do not return. What follows such a call belongs to other code, often to
 * another function, and must not inherit the caller's frame.
 */
#include "lib/object/x86/code.h"

#include <fnmatch.h>

/* What is still undecided after this many passes counts as not returning, which is safe. */
#define MAX_PASSES 64

static bool is_noreturn(const char *name)
{
	static const char *const patterns[] = {
		"abort",
		"exit",
		"_[eE]xit",
		"quick_exit",
		"pthread_exit",
		"thrd_exit",
		"err",
		"errx",
		"verr",
		"verrx",
		"*longjmp",
		"__longjmp_chk",
		"__assert*",
		"__*_fail",
		"__libc_fatal",
		"__libc_start_main",
		"__pthread_unwind_next",
		"_dl_fatal_printf",
		"_Unwind_Resume",
		"__cxa_*throw*",
		"__cxa_bad_*",
		"__cxa_call_unexpected",
		"_ZSt9terminatev",
		"_ZSt*__throw_*",
	};

	for (size_t i = 0; i < COUNT_OF(patterns); i++)
		if ((*patterns[i] == *name || *patterns[i] == '*') &&
		    !fnmatch(patterns[i], name, 0))
			return true;
	return false;
}

static int compare_slots(const void *left, const void *right)
{
	const struct noreturn_slot *a = left, *b = right;

	return three_way(a->address, b->address);
}

static void add_slot(void *slots, uint64_t address, const char *name, UNUSED uint64_t addend)
{
	if (name && is_noreturn(name))
		array_push((noreturn_slots *)slots, { address });
}

noreturn_slots x86_noreturn_imports(const struct object *object)
{
	noreturn_slots slots = { 0 };

	each_dynamic_relocation(object, add_slot, &slots);
	array_sort(&slots, compare_slots);
	return slots;
}

/* A callee that was not decoded is presumed to return. */
static bool target_returns(const x86_code *code, const struct x86_instruction *instruction)
{
	return instruction->target != NO_TARGET ? code->items[instruction->target].can_return
						: instruction->destination != DESTINATION_NORETURN;
}

/*
 * The instruction at which a call continues, or NO_TARGET if it seems not to. Compilers pad only
 * before functions and labels, so padding with no label after it ends the function.
 */
static uint32_t continuation(const x86_code *code, uint32_t index)
{
	uint32_t next = x86_skip_padding(code, index);

	if (next == NO_TARGET || !target_returns(code, &code->items[index]))
		return NO_TARGET;

	const struct x86_instruction *after = &code->items[next];
	bool is_aligned = next > index + 1 && after->offset % 8 == 0;

	return after->is_function || (is_aligned && !after->is_label) ? NO_TARGET : next;
}

bool x86_call_returns(const x86_code *code, uint32_t index)
{
	uint32_t next = continuation(code, index);

	return next != NO_TARGET && !code->items[next].is_remote_label;
}

/* The instruction through which this one can return, itself if it leaves the code, or NULL. */
static const struct x86_instruction *way_to_return(const x86_code *code, uint32_t index)
{
	const struct x86_instruction *instruction = &code->items[index];

	switch (instruction->flow) {
	case FLOW_RETURN:
		return instruction;
	case FLOW_JUMP:
		if (target_returns(code, instruction))
			return instruction->target == NO_TARGET ? instruction
								: &code->items[instruction->target];
		if (!instruction->is_conditional)
			return NULL;
		break;
	case FLOW_CALL:
		if (continuation(code, index) == NO_TARGET)
			return NULL;
		break;
	case FLOW_NEXT:
		break;
	default:
		return NULL;
	}
	return instruction->has_next && instruction[1].can_return ? instruction + 1 : NULL;
}

void x86_find_returns(x86_code *code)
{
	bool has_changed = true;

	for (int pass = 0; pass < MAX_PASSES && has_changed; pass++) {
		has_changed = false;
		for (uint32_t i = code->count; i--;) {
			struct x86_instruction *instruction = &code->items[i];
			const struct x86_instruction *way =
				instruction->can_return ? NULL : way_to_return(code, i);

			if (way) {
				instruction->popped = way->popped;
				instruction->can_return = has_changed = true;
			}
		}
	}
}
