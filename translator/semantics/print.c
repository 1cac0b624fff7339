// SPDX-License-Identifier: GPL-2.0-or-later
/* What -p2 shows: the globals, functions and probes with their types, and under -v their code. */
#include "translator/semantics/print.h"

#include "translator/syntax/print.h"

const char *describe_variable(const struct variable *variable)
{
	const char *text =
		arena_printf("%s:%s", variable->name, type_name(slot_type(&variable->value)));

	for (size_t i = 0; i < variable->arity; i++)
		text = arena_printf("%s%s%s%s", text, i ? ", " : " [",
				    type_name(slot_type(&variable->keys[i])),
				    i + 1 == variable->arity ? "]" : "");
	return text;
}

const char *describe_function(const struct routine *routine)
{
	const char *text = arena_printf("%s:%s (", routine->function->name,
					type_name(slot_type(&routine->result)));

	for (size_t i = 0; i < routine->function->parameters.count; i++)
		text = arena_printf("%s%s%s", text, i ? ", " : "",
				    describe_variable(routine->locals.items[i]));
	return arena_printf("%s)", text);
}

static void print_routine(const struct routine *routine, struct buffer *text)
{
	const char *heading = "  # locals\n";

	vector_each(each, &routine->locals) {
		const struct variable *local = *each;

		if (!local->is_parameter && (local->reads || local->writes)) {
			buffer_printf(text, "%s  %s\n", heading, describe_variable(local));
			heading = "";
		}
	}
	if (routine->program->session->options.verbosity[PASS_ELABORATE] &&
	    routine->body->kind == NODE_BLOCK) {
		print_statement(text, routine->body, 0);
		buffer_putc(text, '\n');
	}
}

static void print_functions(const struct program *program, struct buffer *text)
{
	const char *heading = "# functions\n";

	vector_each(routine, &program->routines) {
		if (!(*routine)->function)
			continue;
		buffer_printf(text, "%s%s\n", heading, describe_function(*routine));
		print_routine(*routine, text);
		heading = "";
	}
}

void program_print(const struct program *program, struct buffer *text)
{
	if (program->globals.count)
		buffer_puts(text, "# globals\n");
	vector_each(global, &program->globals)
		buffer_printf(text, "%s\n", describe_variable(*global));
	print_functions(program, text);
	buffer_puts(text, "# probes\n");
	vector_each(handler, &program->handlers) {
		vector_each(point, &(*handler)->points)
			buffer_printf(text, "%s /* <- %s */\n", (*point)->site->name,
				      (*point)->name);
		print_routine(*handler, text);
	}
}

static const char *counted(size_t count, const char *noun)
{
	return arena_printf("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *program_summary(const struct program *program)
{
	return arena_printf("%s, %s, %s, %s", counted(program->points.count, "probe"),
			    counted(program->routines.count - program->handlers.count, "function"),
			    counted(program->embedded.count, "embed"),
			    counted(program->globals.count, "global"));
}
