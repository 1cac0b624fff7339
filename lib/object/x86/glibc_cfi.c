// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Corrects the CFI of glibc's assembly, which omits or misplaces pushes: on i386 in memcpy() and
 * many other string functions, and on x86-64 in the arithmetic behind printf("%f"). These are all
 * leaf functions. Their rules are derived from the instructions, and win where the CFA differs.
 */
#include "lib/object/x86/code.h"

#include <limits.h>
#include <string.h>

#define MAX_CHECKED_BYTES (1 << 20)
#define CALL 0xe8
#define CALL_SIZE 5
#define PUSH_BX 0x53
#define RET 0xc3
#define THUNK_SIZE 4 /* mov (%esp), %ebx; ret */

/* The C library, the dynamic linker, or a static program. */
static bool may_contain_glibc(const struct object *object)
{
	return !object_dynamic_value(object, DT_NEEDED) || object_has_soname(object, "libc.so.6");
}

/* Looks only at the bytes, so it may see a call where there is none. A pc thunk does not count. */
static bool makes_calls(const struct compiler *compiler, const struct row *function)
{
	const struct object *object = compiler->object;
	const uint8_t *end = object->image + function->end;

	for (const uint8_t *at = object->image + function->start;
	     (at = memchr(at, CALL, end - at)) && end - at >= CALL_SIZE; at++) {
		int32_t distance;

		memcpy(&distance, at + 1, sizeof(distance));

		uint64_t target = at + CALL_SIZE - object->image + distance;

		if (distance && target < object->image_size - THUNK_SIZE &&
		    object->image[target + THUNK_SIZE - 1] != RET)
			return true;
	}
	return false;
}

/* On x86-64, checking every leaf function would triple the time, for a known handful. */
static bool is_suspect(struct compiler *compiler, const row_list *rows, const struct row *function)
{
	const struct row *first = rows_find(rows, function->start);

	if (!first || first->rule != rule_of_frame_size(compiler, 0))
		return false;
	if (compiler->machine == SP_UNWIND_X86_64 &&
	    (first->end < function->end || compiler->object->image[function->start] != PUSH_BX))
		return false;
	return !makes_calls(compiler, function);
}

/* The CFA's distance from the sp, or INT_MIN if the rule finds the CFA otherwise. */
static int cfa_offset(const struct compiler *compiler, uint32_t number)
{
	const struct sp_unwind_rule *rule = &compiler->rules.items[number];

	if (rule->kind != SP_RULE_PROGRAM)
		return rule->kind == SP_RULE_FROM_SP ? rule->offset : INT_MIN;

	const struct sp_unwind_operation *clause = &compiler->operations.items[rule->offset];

	return clause->operand == 1 && clause[1].code == SP_OP_REGISTER &&
			       clause[1].reg == compiler->architecture->sp
		       ? clause[1].operand
		       : INT_MIN;
}

static void add_differences(const struct compiler *compiler, row_list *corrections,
			    const row_list *rows, const struct row *derived)
{
	int offset = cfa_offset(compiler, derived->rule);
	const struct row *row;

	for (uint32_t at = derived->start; at < derived->end && (row = rows_find(rows, at));
	     at = row->end) {
		int described = cfa_offset(compiler, row->rule);

		if (offset != INT_MIN && described != INT_MIN && described != offset)
			rows_add(corrections, at, row->end < derived->end ? row->end : derived->end,
				 derived->rule);
	}
}

row_list x86_correct_glibc(struct compiler *compiler, const row_list *rows)
{
	struct uncovered_code suspects = { .known = rows, .entry_point = UINT64_MAX };
	row_list derived = { 0 }, corrections = { 0 };
	size_t size = 0;

	if (!may_contain_glibc(compiler->object))
		return corrections;
	vector_each(function, &compiler->functions) {
		if (size > MAX_CHECKED_BYTES || !is_suspect(compiler, rows, function))
			continue;
		size += function->end - function->start;
		rows_add(&suspects.gaps, function->start, function->end, 0);
		array_push(&suspects.boundaries, { function->start, true });
	}
	if (size)
		derived = x86_derive_rows(compiler, &suspects);
	vector_each(row, &derived)
		add_differences(compiler, &corrections, rows, row);
	free(derived.items);
	free(suspects.gaps.items);
	free(suspects.boundaries.items);
	return corrections;
}
