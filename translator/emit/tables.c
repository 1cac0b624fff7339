// SPDX-License-Identifier: GPL-2.0-or-later
/* The tables of probe points, and sp_script, which tells the runtime what the script needs. */
#include <string.h>

#include "translator/emit/emitter.h"
#include "translator/emit/points.h"

#define BASE_RESERVE (2 << 20)
#define ENTRY_BYTES 64	/* of an array's element, without its keys' and its value's */
#define STRING_BYTES 48 /* that a stored string is guessed to take */

string_list point_providers(const struct program *program)
{
	string_list providers = { 0 };

	vector_each(point, &program->points)
		if ((*point)->site->provider)
			add_once(&providers, provider_name((*point)->site->provider));
	return providers;
}

static void emit_groups(struct emitter *emitter)
{
	string_list providers = point_providers(emitter->program);
	size_t with_points = providers.count;
	struct text *text = &emitter->text;

	vector_each(provider, &providers)
		emit_points(emitter, *provider);
	vector_each(routine, &emitter->program->routines)
		if ((*routine)->binding)
			vector_each(provider, &(*routine)->binding->providers)
				add_once(&providers, *provider);
	put_blank(text);
	for (size_t i = with_points; i < providers.count; i++)
		put_line(text, "extern const struct sp_provider sp_%s_provider;",
			 providers.items[i]);
	put_open(text, "static const struct sp_probe_group groups[] =");
	for (size_t i = 0; i < providers.count; i++) {
		const char *name = providers.items[i];

		if (i < with_points)
			put_line(text, "{ &sp_%s_provider, %s_points, SP_COUNT_OF(%s_points) },",
				 name, name, name);
		else
			put_line(text, "{ &sp_%s_provider },", name);
	}
	put_line(text, "{ 0 },");
	put_close(text, ";");
}

static size_t stored_bytes(const struct type_slot *slot)
{
	return slot_type(slot) == TYPE_LONG ? sizeof(sp_long) : STRING_BYTES;
}

/* An array with a size is expected to fill, and perhaps faster than the reserve is refilled. */
static sp_u64 reserve_size(const struct program *program)
{
	bool stores = program->reads_groups && program->patterns.count;
	sp_u64 declared = 0;

	/* The uprobe provider keeps a record of each call that it follows. */
	vector_each(point, &program->points)
		stores |= (*point)->site->provider == PROVIDER_UPROBE &&
			  ((*point)->site->entry || (*point)->site->uprobe.exit_count);
	vector_each(routine, &program->routines)
		stores |= (*routine)->binding && (*routine)->binding->stores;
	vector_each(each, &program->globals) {
		const struct variable *global = *each;
		size_t entry = ENTRY_BYTES + stored_bytes(&global->value);

		stores |= global->arity || slot_type(&global->value) != TYPE_LONG;
		for (size_t i = 0; i < global->arity; i++)
			entry += stored_bytes(&global->keys[i]);
		declared += (sp_u64)global->global->size * entry;
	}
	if (declared > program->limits.memory / 8)
		declared = program->limits.memory / 8;
	return stores ? BASE_RESERVE + declared : 0;
}

static void put_flag(struct text *text, const char *member, bool is_set)
{
	if (is_set)
		put_line(text, ".%s = 1,", member);
}

static void emit_limits(struct text *text, const struct sp_limits *limits)
{
	put_open(text, ".limits =");
	put_line(text, ".actions = %s,", c_number(limits->actions));
	put_line(text, ".session_actions = %s,", c_number(limits->session_actions));
	put_line(text, ".errors = %s,", c_number(limits->errors));
	put_line(text, ".skipped = %s,", c_number(limits->skipped));
	put_line(text, ".memory = %s,", c_number((int64_t)limits->memory));
	put_line(text, ".string_size = %u,", limits->string_size);
	put_line(text, ".nesting = %u,", limits->nesting);
	put_line(text, ".backtrace = %u,", limits->backtrace);
	put_flag(text, "no_overload", limits->no_overload);
	put_close(text, ",");
}

void emit_script_tables(struct emitter *emitter)
{
	const struct program *program = emitter->program;
	string_list members = emit_global_tables(emitter);
	struct text *text = &emitter->text;

	emit_groups(emitter);
	put_blank(text);
	if (emitter->packing.tables.count)
		put_line(text, "static void " UNPACK_FUNCTION "(void);");
	put_open(text, "const struct sp_script sp_script =");
	emit_limits(text, &program->limits);
	put_line(text, ".scratch_size = %zu,", handler_scratch_size(emitter));
	put_line(text, ".reserve_size = %llu,", reserve_size(program));
	put_line(text, ".probe_count = %zu,", program->points.count);
	put_flag(text, "guru", program->session->options.guru);
	put_flag(text, "timing", program->session->options.timing);
	put_flag(text, "json", program->session->options.json);
	put_flag(text, "defers_timers", program->defers_timers);
	put_flag(text, "kprobes_use_registers", kprobes_use_registers(program));
	put_flag(text, "suppress_errors", program->session->options.suppress_handler_errors);
	vector_each(member, &members)
		put_line(text, ".%s = %s,", *member, *member);
	if (has_string(&members, "shared_locks"))
		put_line(text, ".snapshot_all = sp_snapshot_all,");
	if (emitter->packing.tables.count)
		put_line(text, ".unpack = " UNPACK_FUNCTION ",");
	put_line(text, ".groups = groups,");
	put_close(text, ";");
}
