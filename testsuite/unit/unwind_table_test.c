// SPDX-License-Identifier: GPL-2.0-or-later
/* Compiled tables against libdw at every row, their size, and damaged files. */
#include <dwarf.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "lib/object/libraries.h"
#include "lib/util/arena.h"
#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "formats/machine.h"
#include "testsuite/unit/check.h"
#include "testsuite/unit/object_files.h"

#define DAMAGED_FILES 1500

/* What libdw says of a register, in the terms that a slot has; INT_MAX for anything else. */
static int slot_by_libdw(Dwarf_Frame *frame, int number, int word_size)
{
	Dwarf_Op storage[3], *operations;
	size_t count;

	if (dwarf_frame_register(frame, number, storage, &operations, &count) || !count)
		return 0;
	if (count == 2 && operations[1].atom == DW_OP_plus_uconst)
		return (int)operations[1].number / word_size;
	return INT_MAX;
}

static bool slots_agree(const struct sp_unwind_architecture *architecture,
			const struct sp_unwind_rule *rule, Dwarf_Frame *frame)
{
	int slots[SP_UNWIND_REGISTERS] = { 0 };
	Dwarf_Op *cfa;
	size_t count;

	slots[architecture->pc] = (int)rule->return_slot;
	slots[architecture->fp] = (int)rule->fp_slot;
	for (int i = 0; i < architecture->preserved_count; i++)
		slots[architecture->preserved[i]] = rule->saved >> i & 1 ? rule->slots[i] : 0;
	for (int number = 0; number < architecture->register_count; number++)
		if (number != architecture->sp &&
		    slots[number] != slot_by_libdw(frame, number, architecture->word_size))
			return false;
	return !dwarf_frame_cfa(frame, &cfa, &count) && count == 1 &&
	       cfa->number ==
		       (rule->kind == SP_RULE_FROM_SP ? architecture->sp : architecture->fp) &&
	       (int)cfa->number2 == rule->offset;
}

/* A program has a clause for each register that changes. The stepping test runs them. */
static bool clauses_agree(const struct sp_unwind_table *table, const struct sp_unwind_rule *rule,
			  Dwarf_Frame *frame)
{
	const struct sp_unwind_architecture *architecture =
		&sp_unwind_architectures[table->machine];
	const struct sp_unwind_operation *clause = SP_UNWIND_PART(table, operations);
	int slots[SP_UNWIND_REGISTERS] = { 0 };

	for (clause += rule->offset; clause->code != SP_OP_END; clause += clause->operand + 1) {
		bool is_slot = clause->code == SP_OP_CLAUSE_SAVED_AT && clause->operand == 1 &&
			       clause[1].code == SP_OP_CFA && clause[1].operand;

		if (!clause->operand)
			return false;
		if (clause->code != SP_OP_CLAUSE_CFA)
			slots[clause->reg] =
				is_slot ? clause[1].operand / architecture->word_size : INT_MAX;
	}
	for (int number = 0; number < architecture->register_count; number++)
		if (number != architecture->sp &&
		    slots[number] != slot_by_libdw(frame, number, architecture->word_size))
			return false;
	return true;
}

static bool rule_agrees(const struct sp_unwind_table *table, const struct sp_unwind_rule *rule,
			Dwarf_Frame *frame)
{
	const struct sp_unwind_architecture *architecture =
		&sp_unwind_architectures[table->machine];
	bool is_signal;

	dwarf_frame_info(frame, NULL, NULL, &is_signal);
	if (!slot_by_libdw(frame, architecture->pc, architecture->word_size))
		return rule->kind == SP_RULE_OUTERMOST;
	if (is_signal || rule->kind == SP_RULE_PROGRAM)
		return is_signal == (rule->kind == SP_RULE_SIGNAL) &&
		       clauses_agree(table, rule, frame);
	return (rule->kind == SP_RULE_FROM_SP || rule->kind == SP_RULE_FROM_FP) &&
	       slots_agree(architecture, rule, frame);
}

/*
 * Asks libdw about every byte of code, so that the compiler's list of FDEs is checked too. In
 * glibc, up to `max_corrected` rows may differ, because their CFI is wrong.
 */
static void compare_with_libdw(const char *path, long least_rows, long max_corrected)
{
	AUTO_OBJECT struct object *object = must_open(path);
	AUTO_FREE struct sp_unwind_table *table = NULL;
	Dwarf_CFI *cfi = dwarf_getcfi_elf(object_elf(object));
	long rows = 0, differing = 0;
	size_t size;

	if (!CHECK(!error_report(compile_unwind_table(object, &table))))
		return;
	CHECK(!sp_unwind_table_check(table, table->size));
	elf_rawfile(object_elf(object), &size);
	for (uint64_t offset = 0, address, end; offset < size;) {
		AUTO_FREE Dwarf_Frame *frame = NULL;

		if (!object_offset_to_address(object, offset, &address) ||
		    dwarf_cfi_addrframe(cfi, address, &frame)) {
			offset++;
			continue;
		}

		const struct sp_unwind_rule *rule = sp_unwind_table_find(table, offset);

		dwarf_frame_info(frame, NULL, &end, NULL);
		rows++;

		bool agrees = rule_agrees(table, rule, frame);

		for (offset++; ++address < end; offset++)
			agrees = agrees && sp_unwind_table_find(table, offset) == rule;
		if (!agrees && differing++ < 5)
			printf("# %s differs before %#lx\n", path, address);
	}
	printf("# %s: %ld of %ld rows differ\n", path, differing, rows);
	CHECK(differing <= max_corrected);
	CHECK(rows >= least_rows);
	dwarf_cfi_end(cfi);
}

/* The path of a library that a sample links, or NULL. */
static const char *library_of(const char *sample, const char *name)
{
	scratch_path("");

	AUTO_OBJECT struct object *object = must_open(check_sample(sample));
	struct library *libraries = object_libraries(object);
	const char *path = NULL;

	for (const struct library *library = libraries; library; library = library->next)
		if (strstr(library->name, name) && library->path)
			path = arena_strdup(library->path);
	libraries_free(libraries);
	return path;
}

TEST(every_row_of_libc_and_ld_so)
{
	compare_with_libdw(library_of("stepped", "libc.so"), 20000, 4);
	compare_with_libdw(library_of("stepped", "ld-linux"), 1000, 0);
}

TEST(every_row_of_the_i386_libc)
{
	if (access(check_sample("stepped-32"), F_OK))
		check_skip("the compiler cannot make i386 programs");
	else
		compare_with_libdw(library_of("stepped-32", "libc.so"), 20000, 2000);
}

TEST(without_section_headers)
{
	scratch_run("cp \"$SAMPLES/stepped\" headless; "
		    "head -c 8 /dev/zero | dd of=headless bs=1 seek=40 conv=notrunc status=none; "
		    "head -c 4 /dev/zero | dd of=headless bs=1 seek=60 conv=notrunc status=none");
	compare_with_libdw(scratch_path("headless"), 30, 0);
}

static void check_size(const char *path)
{
	AUTO_OBJECT struct object *object = must_open(path);
	AUTO_FREE struct sp_unwind_table *table = NULL;
	GElf_Shdr frames, index;

	if (CHECK(!error_report(compile_unwind_table(object, &table))) &&
	    CHECK(elf_section_named(object_elf(object), ".eh_frame", &frames)) &&
	    CHECK(elf_section_named(object_elf(object), ".eh_frame_hdr", &index)))
		CHECK(table->size <= (frames.sh_size + index.sh_size) * 7 / 10);
}

TEST(tables_are_smaller_than_their_source)
{
	check_size(library_of("stepped_cxx", "libc.so"));
	check_size(library_of("stepped_cxx", "libstdc++"));
}

static uint32_t described_bytes(const char *name)
{
	AUTO_OBJECT struct object *object = must_open(scratch_path(name));
	AUTO_FREE struct sp_unwind_table *table = NULL;

	return error_report(object_unwind_table(object, &table)) ? UINT32_MAX : table->described;
}

TEST(debug_frame_in_a_debug_file_that_comes_later)
{
	scratch_run("objcopy -R .eh_frame -R .eh_frame_hdr \"$SAMPLES/stepped-debug-frame\" whole; "
		    "objcopy --only-keep-debug whole later.debug 2>/dev/null; "
		    "objcopy -S --add-gnu-debuglink=later.debug whole split; mv later.debug away");
	CHECK(described_bytes("whole") > 200);
	CHECK_EQUAL(described_bytes("split"), 0);
	scratch_run("mv away later.debug");
	CHECK_EQUAL(described_bytes("split"), described_bytes("whole"));
}

static void compile_damaged(const struct buffer *image)
{
	AUTO_OBJECT struct object *object = NULL;
	AUTO_FREE struct sp_unwind_table *table = NULL;
	AUTO_FREE struct sp_symbol_table *symbols = NULL;

	error_free(object_open_memory(image->bytes, image->length, "damaged", &object));
	if (!object)
		return;
	error_free(compile_unwind_table(object, &table));
	error_free(compile_symbol_table(object, true, &symbols));
	libraries_free(object_libraries(object));
	CHECK(!table || !sp_unwind_table_check(table, table->size));
	CHECK(!symbols || !sp_symbol_table_check(symbols, symbols->size));
}

TEST(damaged_files_give_valid_tables_or_errors)
{
	AUTO_BUFFER struct buffer original = { 0 }, image = { 0 };
	GElf_Shdr frames;

	scratch_run("strip -g -o small \"$SAMPLES/stepped\"");

	AUTO_OBJECT struct object *object = must_open(scratch_path("small"));

	if (!CHECK(!error_report(file_read(scratch_path("small"), &original))) ||
	    !CHECK(elf_section_named(object_elf(object), ".eh_frame", &frames)))
		return;
	for (int round = 0; round < DAMAGED_FILES; round++) {
		buffer_remove(&image, 0, image.length);
		buffer_append(&image, original.bytes, original.length);
		for (int i = 0; i < 40; i++)
			image.bytes[seeded_random() % image.length] = (char)seeded_random();
		for (int i = 0; i < round % 8; i++)
			image.bytes[frames.sh_offset + seeded_random() % frames.sh_size] =
				(char)seeded_random();
		if (round % 16 == 0)
			buffer_resize(&image, seeded_random() % image.length);
		compile_damaged(&image);
	}
}
