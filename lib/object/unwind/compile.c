// SPDX-License-Identifier: GPL-2.0-or-later
/* Compiles an unwind table from each source of rules in turn, the most trusted first. */
#include "lib/object/unwind/compiler.h"
#include "lib/object/tables.h"

static void fill(row_list *rows, row_list lesser)
{
	rows_fill(rows, &lesser);
}

static struct sp_unwind_table *compile(struct compiler *compiler)
{
	const struct machine *machine = compiler->descriptor;
	row_list rows = rows_from_go(compiler), refusals = { 0 };
	bool is_go = rows.count;
	uint32_t described = 0;

	if (machine->trampoline_rows)
		fill(&rows, machine->trampoline_rows(compiler));
	fill(&rows, rows_from_eh_frame(compiler));
	if (!is_go)
		fill(&rows, rows_from_debug_frame(compiler));
	if (machine->native_rows)
		fill(&rows, machine->native_rows(compiler, &refusals));
	vector_each(row, &rows)
		described += row->end - row->start;
	fill(&rows, rows_from_plt(compiler));
	if (machine->runtime_rows)
		fill(&rows, machine->runtime_rows(compiler, &rows));
	fill(&rows, rows_from_bare_code(compiler, &rows));
	fill(&rows, refusals);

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
	return NULL;
}
