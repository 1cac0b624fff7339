// SPDX-License-Identifier: GPL-2.0-or-later
/* Compiles an unwind table from each source of rules in turn, the most trusted first. */
#include "lib/object/unwind/compiler.h"
#include "lib/object/tables.h"

static row_list corrected(struct compiler *compiler, row_list described)
{
	row_list rows = { 0 };

	if (compiler->descriptor->corrections)
		rows = compiler->descriptor->corrections(compiler, &described);
	rows_fill(&rows, described);
	return rows;
}

static struct sp_unwind_table *compile(struct compiler *compiler)
{
	const struct machine *machine = compiler->descriptor;
	row_list go_rows = rows_from_go(compiler), rows = { 0 }, cannot_unwind = { 0 };
	bool is_go = go_rows.count;
	uint32_t described = 0;

	if (machine->override_rows)
		rows = machine->override_rows(compiler);
	rows_fill(&rows, go_rows);
	rows_fill(&rows, corrected(compiler, rows_from_eh_frame(compiler)));
	if (!is_go)
		rows_fill(&rows, rows_from_debug_frame(compiler));
	if (machine->native_rows)
		rows_fill(&rows, machine->native_rows(compiler, &cannot_unwind));
	vector_each(row, &rows)
		described += row->end - row->start;
	rows_fill(&rows, rows_from_plt(compiler));
	rows_fill(&rows, rows_from_gaps(compiler, &rows, described));
	rows_fill(&rows, cannot_unwind);

	struct sp_unwind_table *table = rows_to_table(compiler, &rows);

	table->described = described;
	free(rows.items);
	return table;
}

struct error *compile_unwind_table(struct object *object, struct sp_unwind_table **table)
{
	struct compiler compiler = { .object = object, .descriptor = machine_of(object) };
	struct error *error = object_check_loadable(object);

	*table = NULL;
	if (error)
		return error;
	if (!compiler.descriptor)
		return error_advise(
			error_new("'%s' is for another kind of machine", object->name),
			"stacks can be taken through x86-64, i386, AArch64, ARM and Thumb code");
	compiler.machine = compiler.descriptor->unwind;
	compiler.architecture = &sp_unwind_architectures[compiler.machine];
	rules_begin(&compiler);
	*table = compile(&compiler);
	rules_end(&compiler);
	free(compiler.functions.items);
	return NULL;
}
