// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Embedded C. It goes at the end of the file, where its macros cannot disturb generated code and
 * the compiler's messages can be given the script's own line numbers.
 */
#include <string.h>

#include "translator/emit/emitter.h"

#define CONTEXT_BYTES 64	/* of struct sp_embedded_context, without its error_buffer */
#define STRINGS_FROM_GLOBALS 16 /* that one call can hold from STAP_GLOBAL_GET_ */

static bool is_embedded(const struct routine *routine)
{
	return routine->body->kind == NODE_EMBEDDED;
}

bool has_embedded_c(const struct program *program)
{
	vector_each(routine, &program->routines)
		if (is_embedded(*routine))
			return true;
	return program->embedded.count;
}

void emit_embedded_preamble(struct emitter *emitter)
{
	const struct program *program = emitter->program;
	const struct options *options = &program->session->options;
	struct text *text = &emitter->text;

	/* Embedded C often has arrays of this size on the kernel's stack, so it stays small. */
	put_line(text, "#define MAXSTRINGLEN %u", program->short_string_size);
	put_line(text, "#define MAXACTION %s", c_number(program->limits.actions));
	put_line(text, "#define MAXNESTING %u", program->limits.nesting);
	put_line(text, "#define MAXBACKTRACE %u", program->limits.backtrace);
	put_line(text, "#define MAXERRORS %s", c_number(program->limits.errors));
	put_line(text, "#define MAXSKIPPED (%s)", c_number(program->limits.skipped));
	put_line(text, "#define MAXMAPENTRIES %u",
		 program->array_capacity ? program->array_capacity : SP_WRAP_CAPACITY);
	put_line(text, "#define STP_SKIP_BADVARS %d", options->skip_bad_variables);
	vector_each(define, &options->defines) {
		int length = (int)strcspn(*define, "=");

		if (!is_limit_name(*define, (size_t)length))
			put_line(text, "#define %.*s %s", length, *define,
				 (*define)[length] ? *define + length + 1 : "1");
	}
	put_blank(text);
	put_line(text, "#include <spile/embedded.h>");
}

/* A prefix keeps the names from the kernel's macros, unless the code says THIS->name. */
static const char *member_name(const struct routine *routine, const struct variable *parameter)
{
	const char *compatible = routine->program->session->options.compatible;
	bool is_unmangled = has_marker(routine->body->text, "unmangled") ||
			    (compatible && strverscmp(compatible, "1.8") < 0);

	return arena_printf("%s%s", is_unmangled ? "" : "l_", parameter->name);
}

static void declare_member(struct text *text, enum value_type type, const char *name)
{
	if (type == TYPE_STRING)
		put_line(text, "char %s[MAXSTRINGLEN];", name);
	else if (type == TYPE_LONG)
		put_line(text, "int64_t %s;", name);
}

static const char *code_signature(const struct emitter *emitter, const struct routine *routine)
{
	const char *name = routine_name(emitter, routine);

	return arena_printf("static void %s_code(struct sp_context *c, struct %s_frame *THIS)",
			    name, name);
}

static void emit_frame_type(struct emitter *emitter, const struct routine *routine)
{
	struct text *text = &emitter->text;

	put_open(text, "struct %s_frame", routine_name(emitter, routine));
	put_line(text, "struct sp_embedded_context sp_context;");
	vector_each(local, &routine->locals)
		declare_member(text, slot_type(&(*local)->value), member_name(routine, *local));
	declare_member(text, slot_type(&routine->result), "__retvalue");
	put_close(text, ";");
}

void emit_embedded_declaration(struct emitter *emitter, const struct routine *routine)
{
	emit_frame_type(emitter, routine);
	put_line(&emitter->text, "%s;", code_signature(emitter, routine));
}

const char *emit_embedded_call(struct emitter *emitter)
{
	const struct routine *routine = emitter->frame.routine;
	const char *name = routine_name(emitter, routine);
	enum value_type type = slot_type(&routine->result);
	struct text *text = &emitter->text;
	size_t start = text_position(text);
	size_t strings =
		routine->locals.count + 3 + (routine->body->kids.count ? STRINGS_FROM_GLOBALS : 0);

	put_line(text, "struct %s_frame *frame = sp_embedded_enter(c, sizeof(*frame));", name);
	leave_if(emitter, "!frame");
	vector_each(local, &routine->locals) {
		const char *member = member_name(routine, *local), *given = parameter_name(*local);

		if (slot_type(&(*local)->value) == TYPE_STRING)
			put_line(text, "sp_embedded_copy(c, frame->%s, MAXSTRINGLEN, %s);", member,
				 given);
		else
			put_line(text, "frame->%s = %s;", member, given);
	}
	put_line(text, "%s_code(c, frame);", name);
	put_line(text, "sp_embedded_leave(c, &frame->sp_context);");
	leave_if(emitter, "sp_stopped(c)");
	if (strstr(routine->body->text, "STAP_NEXT")) {
		put_line(text, "if (frame->sp_context.next)");
		put_line(text, "\t%s", jump_to(&emitter->frame.next_overload));
	}
	if (type)
		put_line(text, "result = %s;",
			 type == TYPE_STRING ? "sp_embedded_string(frame->__retvalue)"
					     : "frame->__retvalue");
	emitter->scratch_sizes[routine->index] =
		CONTEXT_BYTES + strings * SP_STRING_SCRATCH(emitter->program->short_string_size);
	return cut_text(text, start);
}

static struct c_value macro_argument(const char *name, const struct type_slot *slot)
{
	bool is_string = slot_type(slot) == TYPE_STRING;

	return (struct c_value){ .code = arena_printf(is_string ? "sp_embedded_string(%s)" : "(%s)",
						      name),
				 .type = slot_type(slot) };
}

/* Defines STAP_GLOBAL_GET_x or STAP_GLOBAL_SET_x, and returns which. */
static const char *define_accessor(struct emitter *emitter, const struct node *use)
{
	const struct variable *global = use->meaning;
	bool is_string = slot_type(&global->value) == TYPE_STRING,
	     sets = is_write((enum access)use->number);
	const char *macro = arena_printf("STAP_GLOBAL_%s_%s", sets ? "SET" : "GET", global->name);
	const char *name = global_name(emitter, global), *kind = is_string ? "string" : "number";
	const char *value = macro_argument("value_", &global->value).code, *parameters = "", *code;
	value_list keys = { 0 };

	for (size_t i = 0; i < global->arity; i++) {
		vector_push(&keys, macro_argument(arena_printf("key%zu", i), &global->keys[i]));
		parameters = arena_printf("%s, key%zu", parameters, i);
	}
	if (sets)
		parameters = arena_printf("%s, value_", parameters);
	if (global->arity)
		code = arena_printf("sp_array_%s%s(c, %s, %s%s%s)", sets ? "set_" : "", kind, name,
				    pack_values(emitter, &keys, keys.count).code, sets ? ", " : "",
				    sets ? value : "");
	else if (sets && is_string)
		code = arena_printf("sp_store_string(c, &%s, %s)", name, value);
	else
		code = sets ? arena_printf("(%s = %s)", name, value) : name;
	if (!sets && is_string)
		code = arena_printf("sp_embedded_text(c, MAXSTRINGLEN, %s)", code);
	put_line(&emitter->text, "#define %s(%s) %s", macro, parameters + (*parameters ? 2 : 0),
		 code);
	return macro;
}

static void put_code(struct emitter *emitter, const struct node *code)
{
	put_line(&emitter->text, "#line %u %s", span_position(code->span).line,
		 c_string(code->span.source->name));
	put_line(&emitter->text, "%s", code->text);
}

static void emit_function_code(struct emitter *emitter, const struct routine *routine)
{
	static const char *const returns[] = { [TYPE_UNKNOWN] = "SP_RETURN_NOTHING",
					       [TYPE_LONG] = "SP_RETURN_LONG",
					       [TYPE_STRING] = "SP_RETURN_STRING" };
	struct text *text = &emitter->text;
	string_list macros = { 0 };

	put_blank(text);
	put_line(text, "#define STAP_RETURN %s", returns[slot_type(&routine->result)]);
	vector_push(&macros, "STAP_RETURN");
	vector_each(local, &routine->locals) {
		put_line(text, "#define STAP_ARG_%s THIS->%s", (*local)->name,
			 member_name(routine, *local));
		vector_push(&macros, arena_printf("STAP_ARG_%s", (*local)->name));
	}
	vector_each(use, &routine->body->kids)
		vector_push(&macros, define_accessor(emitter, *use));
	put_line(text, "%s\n{\n\t{", code_signature(emitter, routine));
	put_code(emitter, routine->body);
	put_line(text, "\t}\nout: __maybe_unused;\n}");
	vector_each(macro, &macros)
		put_line(text, "#undef %s", *macro);
}

void emit_embedded_code(struct emitter *emitter)
{
	const struct program *program = emitter->program;

	/* The user's code may build on the library's. */
	for (int is_library = 1; is_library >= 0; is_library--)
		vector_each(code, &program->embedded)
			if ((*code)->span.source->is_library == is_library)
				put_code(emitter, *code);
	vector_each(routine, &program->routines)
		if (is_embedded(*routine))
			emit_function_code(emitter, *routine);
}
