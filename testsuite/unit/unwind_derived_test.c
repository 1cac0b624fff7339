// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Rules derived from x86 instructions, against the compiler's own. Each program's unwind data and
 * debug file are hidden, and the two tables are compared at every instruction.
 */
#include <stdio.h>
#include <string.h>

#include "lib/disasm/disasm.h"
#include "lib/object/unwind/compiler.h"
#include "lib/util/cleanup.h"
#include "testsuite/unit/check.h"
#include "testsuite/unit/object_files.h"

#define IRREGULAR 1 /* as a register's place: neither unchanged nor saved in the frame */
#define MAX_PROLOGUE 256

/* A rule in one form, whether the table has slots or a program. */
struct layout {
	enum sp_unwind_rule_kind kind; /* SP_RULE_FROM_SP for all that the rest describes */
	unsigned base;
	int size;
	int saved_at[SP_UNWIND_REGISTERS]; /* in bytes from the CFA; 0 if unchanged */
};

struct comparison {
	const char *path;
	const struct sp_unwind_architecture *architecture;
	struct sp_unwind_table *original, *derived;
	long bytes, covered, wrong, misdescribed;
	bool is_misdescribed; /* the current function, by its own CFI */
};

static void read_program(const struct sp_unwind_operation *clause, struct layout *layout)
{
	if (clause->operand != 1 || clause[1].code != SP_OP_REGISTER)
		return;
	*layout = (struct layout){ SP_RULE_FROM_SP, clause[1].reg, clause[1].operand, { 0 } };
	for (clause += 2; clause->code != SP_OP_END; clause += clause->operand + 1)
		layout->saved_at[clause->reg] = clause->code == SP_OP_CLAUSE_SAVED_AT &&
								clause->operand == 1 &&
								clause[1].code == SP_OP_CFA
							? clause[1].operand
							: IRREGULAR;
}

static struct layout layout_at(const struct sp_unwind_table *table, uint64_t offset)
{
	const struct sp_unwind_architecture *architecture =
		&sp_unwind_architectures[table->machine];
	const struct sp_unwind_operation *operations = SP_UNWIND_PART(table, operations);
	const struct sp_unwind_rule *rule = sp_unwind_table_find(table, offset);
	struct layout layout = { .kind = rule->kind };

	if (rule->kind == SP_RULE_PROGRAM)
		read_program(operations + rule->offset, &layout);
	if (rule->kind != SP_RULE_FROM_SP && rule->kind != SP_RULE_FROM_FP)
		return layout;
	layout.kind = SP_RULE_FROM_SP;
	layout.base = rule->kind == SP_RULE_FROM_SP ? architecture->sp : architecture->fp;
	layout.size = rule->offset;
	layout.saved_at[architecture->pc] = rule->return_slot * architecture->word_size;
	layout.saved_at[architecture->fp] = rule->fp_slot * architecture->word_size;
	for (int i = 0; i < architecture->preserved_count; i++)
		layout.saved_at[architecture->preserved[i]] =
			rule->slots[i] * architecture->word_size;
	return layout;
}

/*
 * While a register and its saved copy are equal, both answers are right. Compilers note a save only
 * at the end of the prologue, and need not note a restore at all.
 */
static bool register_agrees(const struct comparison *comparison, uint64_t offset, unsigned reg,
			    const struct layout *original, const struct layout *derived)
{
	int theirs = original->saved_at[reg], ours = derived->saved_at[reg];

	if (ours == theirs || ours == IRREGULAR || theirs == IRREGULAR)
		return true;
	if (!ours)
		return original->base == comparison->architecture->sp
			       ? -theirs > original->size
			       : layout_at(comparison->derived, offset - 1).base == original->base;
	for (int distance = -MAX_PROLOGUE; !theirs && distance < MAX_PROLOGUE; distance++)
		if (layout_at(comparison->original, offset + distance).saved_at[reg] == ours)
			return true;
	return false;
}

static bool is_needed(const struct sp_unwind_architecture *architecture, unsigned reg)
{
	return reg == architecture->pc || callee_saved_mask(architecture) >> reg & 1;
}

static bool layouts_agree(const struct comparison *comparison, uint64_t offset,
			  const struct layout *original, const struct layout *derived)
{
	if (original->kind != derived->kind || original->base != derived->base ||
	    original->size != derived->size)
		return false;
	for (unsigned reg = 0; reg < comparison->architecture->register_count; reg++)
		if (is_needed(comparison->architecture, reg) &&
		    !register_agrees(comparison, offset, reg, original, derived))
			return false;
	return true;
}

/* Some of glibc's assembly pushes registers without saying so. Its CFI is no reference. */
static void check_reference(struct comparison *comparison, uint64_t offset,
			    const struct instruction *instruction, const struct layout *original)
{
	struct layout after = layout_at(comparison->original, offset + instruction->length);

	if (instruction->detail && instruction->detail->id == X86_INS_PUSH &&
	    original->kind == SP_RULE_FROM_SP && original->base == comparison->architecture->sp &&
	    !memcmp(original, &after, sizeof(after)))
		comparison->is_misdescribed = true;
	comparison->misdescribed += comparison->is_misdescribed;
	if (instruction->flow == FLOW_RETURN)
		comparison->is_misdescribed = false;
}

static void compare_instruction(struct comparison *comparison, uint64_t offset,
				const struct instruction *instruction)
{
	struct layout original = layout_at(comparison->original, offset);
	struct layout derived = layout_at(comparison->derived, offset);
	unsigned length = instruction->length;

	check_reference(comparison, offset, instruction, &original);
	if (original.kind == SP_RULE_NONE || comparison->is_misdescribed)
		return;
	comparison->bytes += length;
	if (derived.kind == SP_RULE_NONE)
		return;
	/* An expression cannot be compared, so it counts as not covered. */
	if (original.kind == SP_RULE_PROGRAM)
		return;
	if (layouts_agree(comparison, offset, &original, &derived))
		comparison->covered += length;
	else if (comparison->wrong++ < 10)
		printf("# %s+%#lx: kind %d, CFA r%u%+d, but derived kind %d, CFA r%u%+d\n",
		       comparison->path, offset, original.kind, original.base, original.size,
		       derived.kind, derived.base, derived.size);
}

/* i386 code is also padded with "lea 0(%esi), %esi". */
static bool is_padding(const struct instruction *instruction)
{
	const cs_insn *decoded = instruction->detail;

	if (!decoded || decoded->id != X86_INS_LEA)
		return instruction->is_nop;

	const cs_x86_op *operands = decoded->detail->x86.operands;

	return operands[1].mem.base == operands[0].reg && !operands[1].mem.disp;
}

static void compare_text(struct comparison *comparison, const struct object *object)
{
	AUTO_DISASSEMBLER struct disassembler *disassembler =
		disassembler_open(comparison->original->machine);
	struct instruction instruction;
	GElf_Shdr text;
	size_t size;

	if (!CHECK(elf_section_named(object_elf(object), ".text", &text)))
		return;

	const uint8_t *code = object_bytes_at(object, text.sh_addr, &size);

	for (size_t at = 0; at < text.sh_size; at += instruction.length) {
		if (!disassemble(disassembler, code + at, text.sh_size - at, at, &instruction))
			instruction.length = 1;
		else if (!is_padding(&instruction))
			compare_instruction(comparison, text.sh_offset + at, &instruction);
	}
}

/* Renames the sections and drops their segment, which moves no code. */
static void hide_unwind_data(const char *path)
{
	scratch_run("python3 - '%s' hidden <<'END'\n"
		    "import sys\n"
		    "image = open(sys.argv[1], 'rb').read()\n"
		    "for name in b'.eh_frame', b'.gnu_debug', b'.symtab', b'.debug_frame':\n"
		    "    image = image.replace(name, b'.' + b'x' * (len(name) - 1))\n"
		    "head = image[:4096].replace(b'\\x50\\xe5\\x74\\x64', bytes(4))\n"
		    "head = head.replace(b'\\3\\0\\0\\0GNU\\0', b'\\0\\0\\0\\0XXX\\0')\n"
		    "open(sys.argv[2], 'wb').write(head + image[4096:])\n"
		    "END",
		    path);
}

static void compare(const char *path)
{
	struct comparison comparison = { .path = path };

	if (access(path, R_OK)) {
		check_skip("the program is not installed");
		return;
	}
	hide_unwind_data(path);

	AUTO_OBJECT struct object *object = must_open(path);
	AUTO_OBJECT struct object *hidden = must_open(scratch_path("hidden"));

	if (CHECK(!error_report(compile_unwind_table(object, &comparison.original))) &&
	    CHECK(!error_report(compile_unwind_table(hidden, &comparison.derived)))) {
		comparison.architecture = &sp_unwind_architectures[comparison.original->machine];
		CHECK(!sp_unwind_table_check(comparison.derived, comparison.derived->size));
		CHECK_EQUAL(comparison.derived->described, 0);
		compare_text(&comparison, object);
		printf("# %s: %.2f%% of %ld bytes covered, %ld instructions wrong\n", path,
		       100.0 * (double)comparison.covered / (double)comparison.bytes,
		       comparison.bytes, comparison.wrong);
		CHECK_EQUAL(comparison.wrong, 0);
		CHECK(comparison.misdescribed < 1000);
		CHECK(comparison.bytes > 100000 &&
		      comparison.covered >= comparison.bytes * 95 / 100);
	}
	free(comparison.original);
	free(comparison.derived);
}

TEST(glibc)
{
	compare("/lib/x86_64-linux-gnu/libc.so.6");
}

TEST(python3)
{
	compare("/usr/bin/python3");
}

TEST(bash)
{
	compare("/bin/bash");
}

/* A module checks each table with its own release's code, and rejects what that does not know. */
TEST(tables_use_only_what_version_1_had)
{
	CHECK_EQUAL(SP_UNWIND_VERSION, 1);
	CHECK_EQUAL(SP_RULE_KINDS, 10);
	CHECK_EQUAL(SP_OPCODES, 34);
	CHECK_EQUAL(sizeof(struct sp_unwind_rule), 20);
	CHECK_EQUAL(sp_unwind_architectures[SP_UNWIND_X86_64].register_count, 17);
	CHECK_EQUAL(sp_unwind_architectures[SP_UNWIND_I386].register_count, 9);
}
