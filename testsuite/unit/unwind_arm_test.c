// SPDX-License-Identifier: GPL-2.0-or-later
/* What is read from Arm's instructions and EHABI tables, against the compiler's own DWARF. */
#include <stdio.h>
#include <string.h>

#include "lib/object/internal.h"
#include "lib/util/cleanup.h"
#include "formats/machine.h"
#include "testsuite/unit/check.h"
#include "testsuite/unit/object_files.h"

#define DAMAGED_COPIES 40

/* Builds "whole", and "reduced", which lacks `section`. False if there is no such compiler. */
static bool build(const char *triplet, const char *flags, const char *section)
{
	if (!*scratch_run("command -v %s-gcc-$(gcc -dumpversion) || true", triplet)) {
		check_skip("there is no cross compiler");
		return false;
	}
	scratch_run(
		"%s-gcc-$(gcc -dumpversion) -O2 -static -w -D_GNU_SOURCE %s -o whole "
		"\"$TOP\"/testsuite/samples/frames.c 2>/dev/null && %s-objcopy -R %s whole reduced",
		triplet, flags, triplet, section);
	return true;
}

static struct sp_unwind_table *table_of(const char *name)
{
	AUTO_OBJECT struct object *object = must_open(scratch_path(name));
	struct sp_unwind_table *table;

	error_free(compile_unwind_table(object, &table));
	return table;
}

/* Where the return address is, for a frame whose CFA is the sp plus `size`. */
struct summary {
	bool is_known;
	int size, return_place;
};

static struct summary summarise(const struct sp_unwind_table *table, uint64_t offset)
{
	const struct sp_unwind_architecture *architecture =
		&sp_unwind_architectures[table->machine];
	const struct sp_unwind_rule *rule = sp_unwind_table_find(table, offset);
	const struct sp_unwind_operation *clause = SP_UNWIND_PART(table, operations);

	if (rule->kind == SP_RULE_FROM_SP)
		return (struct summary){ true, rule->offset,
					 rule->return_slot * architecture->word_size };
	if (rule->kind != SP_RULE_PROGRAM || clause[rule->offset + 1].reg != architecture->sp)
		return (struct summary){ 0 };
	clause += rule->offset;

	struct summary summary = { true, clause[1].operand, 0 };

	for (; clause->code != SP_OP_END; clause += clause->operand + 1)
		if (clause->code == SP_OP_CLAUSE_SAVED_AT && clause->reg == architecture->pc)
			summary.return_place = clause[1].operand;
	return summary;
}

struct agreement {
	int compared, differing;
};

/* Counts the instructions that both tables know, among those whose reduced rule is of that sort. */
static struct agreement compare(bool at_calls_only)
{
	AUTO_FREE struct sp_unwind_table *full = table_of("whole");
	AUTO_FREE struct sp_unwind_table *reduced = table_of("reduced");
	AUTO_OBJECT struct object *object = must_open(scratch_path("whole"));
	bool is_narrow = full->machine == SP_UNWIND_ARM;
	struct agreement agreement = { 0 };
	GElf_Shdr text;

	elf_section_named(object->elf, ".text", &text);
	for (uint64_t at = text.sh_offset; at < text.sh_offset + text.sh_size;
	     at += is_narrow ? 2 : 4) {
		uint64_t place = at - at_calls_only;
		struct summary truth = summarise(full, place), found = summarise(reduced, place);

		if (!truth.is_known || !found.is_known ||
		    sp_unwind_table_find(full, place)->holds_at_calls_only ||
		    sp_unwind_table_find(reduced, place)->holds_at_calls_only != at_calls_only ||
		    (at_calls_only &&
		     (object->image[at - 1] < 0xf8 || object->image[at - 3] >> 3 != 0x1e)))
			continue;
		agreement.compared++;
		/* For a while the return address is in both places, and GCC's CFI is slow to move
		 * it. */
		if (!is_narrow && (!found.return_place || !truth.return_place))
			found.return_place = truth.return_place;
		if ((truth.size != found.size || truth.return_place != found.return_place) &&
		    agreement.differing++ < 10)
			printf("# at %#lx: %d, %d and not %d, %d\n", (unsigned long)at, found.size,
			       found.return_place, truth.size, truth.return_place);
	}
	printf("# %d of %d differ\n", agreement.differing, agreement.compared);
	return agreement;
}

TEST(aarch64_instructions_agree_with_cfi)
{
	if (!build("aarch64-linux-gnu", "", ".eh_frame"))
		return;

	struct agreement agreement = compare(false);

	CHECK(agreement.compared > 50000);
	CHECK_EQUAL(agreement.differing, 0);
}

TEST(thumb_tables_agree_with_dwarf)
{
	if (!build("arm-linux-gnueabihf", "-mthumb -g -funwind-tables", ".debug_frame"))
		return;

	struct agreement at_calls = compare(true), in_prologues = compare(false);

	CHECK(at_calls.compared > 20 && in_prologues.compared > 20);
	CHECK_EQUAL(at_calls.differing, 0);
	CHECK_EQUAL(in_prologues.differing, 0);
	CHECK_TEXT(name_at(scratch_path("reduced"),
			   offset_by_nm(scratch_path("reduced"), "leaf") & ~1UL),
		   "leaf");
}

TEST(arm_prologues_agree_with_dwarf)
{
	if (!build("arm-linux-gnueabihf", "-marm -g -funwind-tables", ".debug_frame"))
		return;

	struct agreement agreement = compare(false);

	CHECK(agreement.compared > 20);
	CHECK_EQUAL(agreement.differing, 0);
}

TEST(damaged_ehabi_tables_compile_to_sound_ones)
{
	if (!build("arm-linux-gnueabihf", "-funwind-tables", ".comment"))
		return;

	AUTO_OBJECT struct object *original = must_open(scratch_path("reduced"));
	AUTO_FREE uint8_t *copy = must_alloc(original->image_size);
	GElf_Shdr first, last;

	elf_section_named(original->elf, ".ARM.extab", &first);
	elf_section_named(original->elf, ".ARM.exidx", &last);
	for (int round = 0; round < DAMAGED_COPIES; round++) {
		AUTO_OBJECT struct object *object = NULL;
		AUTO_FREE struct sp_unwind_table *table = NULL;

		memcpy(copy, original->image, original->image_size);
		for (int i = 0; i < 10 * round; i++)
			copy[first.sh_offset +
			     seeded_random() % (last.sh_offset + last.sh_size - first.sh_offset)] =
				seeded_random();
		error_free(object_open_memory(copy, original->image_size, "damaged", &object)
				   ?: compile_unwind_table(object, &table));
		CHECK(table && !sp_unwind_table_check(table, table->size));
	}
}
