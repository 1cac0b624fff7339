// SPDX-License-Identifier: GPL-2.0-or-later
/* The members of each provider's point, as C. Those that are zero are left out. */
#include "translator/emit/points.h"

/* A shorter table is an initializer, which is easier to read. */
#define FEWEST_PACKED 256

/* Where the members of an array's element go: to `table` if there is one, and else to `text`. */
struct row {
	struct text *text;
	struct packed_table *table, *exits;
};

/* The member's type chooses how it is written. */
#define PUT(member)                                                                                \
	_Generic(point->member, const char *: put_string, sp_u64: put_unsigned, default: put_signed)( \
		row, #member, point->member)

static void put_string(struct row *row, const char *member, const char *value)
{
	if (value && row->table)
		pack_string(row->table, member, value);
	else if (value)
		put_line(row->text, ".%s = %s,", member, c_string(value));
}

static void put_unsigned(struct row *row, const char *member, sp_u64 value)
{
	if (value && row->table)
		pack_number(row->table, member, value);
	else if (value)
		put_line(row->text, ".%s = %#llx,", member, value);
}

static void put_signed(struct row *row, const char *member, int64_t value)
{
	if (value && row->table)
		pack_number(row->table, member, (uint64_t)value);
	else if (value)
		put_line(row->text, ".%s = %s,", member, c_number(value));
}

static void open_row(struct row *row)
{
	if (!row->table)
		put_open(row->text, "%s", "");
}

static void close_row(struct row *row)
{
	if (row->table)
		pack_end_of_row(row->table);
	else
		put_close(row->text, ",");
}

static void put_processes(struct row *row, const struct sp_process_choice *choice)
{
	put_string(row, "processes.program", choice->program);
	put_signed(row, "processes.pid", choice->pid);
}

static void put_counter(struct row *row, const struct sp_counter_point *point)
{
	PUT(name);
	PUT(type);
	PUT(config);
	PUT(is_optional);
	put_processes(row, &point->processes);
}

static void put_kprobe(struct row *row, const struct sp_kprobe_point *point)
{
	PUT(module);
	PUT(symbol);
	PUT(offset);
	PUT(caller);
	PUT(max_active);
	PUT(argument_layout);
	PUT(from_wildcard);
}

static void put_netfilter(struct row *row, const struct sp_netfilter_point *point)
{
	PUT(family);
	PUT(hook);
	PUT(priority);
}

static void put_perf(struct row *row, const struct sp_perf_point *point)
{
	PUT(type);
	PUT(config);
	PUT(period);
	PUT(is_frequency);
	PUT(is_optional);
	PUT(is_filtered);
	put_processes(row, &point->processes);
	PUT(watch.address);
	PUT(watch.length);
	PUT(watch.is_relative);
	PUT(watch.sees_reads);
}

static void put_procfs(struct row *row, const struct sp_procfs_point *point)
{
	PUT(path);
	PUT(mode);
	PUT(size);
	PUT(is_write);
}

static void put_session(struct row *row, const struct sp_session_point *point)
{
	PUT(phase);
	PUT(sequence);
}

static void put_syscall(struct row *row, const struct sp_syscall_point *point)
{
	PUT(row);
	PUT(is_filtered);
	put_processes(row, &point->processes);
}

static void put_task(struct row *row, const struct sp_task_point *point)
{
	PUT(is_thread);
	PUT(is_end);
	put_processes(row, &point->processes);
}

static void put_timer(struct row *row, const struct sp_timer_point *point)
{
	PUT(interval);
	PUT(spread);
	PUT(in_jiffies);
	PUT(on_every_cpu);
	PUT(is_deferred);
}

static void put_tracepoint(struct row *row, const struct sp_tracepoint_point *point)
{
	PUT(name);
	PUT(module);
	PUT(argument_count);
	PUT(from_wildcard);
}

static void put_exit(struct row *row, const struct sp_exit *point)
{
	open_row(row);
	PUT(offset);
	PUT(kind);
	PUT(is_own);
	PUT(popped);
	PUT(condition);
	PUT(target.displacement);
	PUT(target.base);
	PUT(target.index);
	PUT(target.scale);
	PUT(target.has_base);
	PUT(target.is_loaded);
	close_row(row);
}

static void put_exits(struct row *row, const struct sp_uprobe_point *point)
{
	if (row->table)
		pack_reference(row->table, "exits", row->exits);
	else
		put_open(row->text, ".exits = (const struct sp_exit[])");
	for (size_t i = 0; i < point->exit_count; i++)
		put_exit(&(struct row){ .text = row->text, .table = row->exits }, &point->exits[i]);
	if (!row->table)
		put_close(row->text, ",");
}

static void put_uprobe(struct row *row, const struct sp_uprobe_point *point)
{
	PUT(path);
	PUT(fingerprint.offset);
	PUT(fingerprint.size);
	PUT(fingerprint.hash);
	put_processes(row, &point->processes);
	PUT(offset);
	PUT(semaphore);
	PUT(start_up);
	PUT(semaphore_distance);
	PUT(caller);
	PUT(argument_layout);
	PUT(has_frame);
	PUT(from_wildcard);
	PUT(may_skip_endbr);
	if (point->exit_count)
		put_exits(row, point);
	PUT(exit_count);
	PUT(has_other_exits);
	PUT(moves_return_address);
	PUT(is_compiled);
	PUT(is_go);
	PUT(owns_its_exits);
}

#define NAME_OF(NAME, name) [PROVIDER_##NAME] = #name,

const char *provider_name(enum provider provider)
{
	static const char *const names[] = { PROVIDERS(NAME_OF) };

	return names[provider];
}

#define PUT_POINT(NAME, name)                                                                      \
	case PROVIDER_##NAME:                                                                      \
		put_##name(row, &site->name);                                                      \
		break;

static void put_point(struct row *row, const struct point *point, const char *handler)
{
	const struct site *site = point->site;

	open_row(row);
	if (row->table)
		pack_handler(row->table, "probe.handler", handler);
	else
		put_line(row->text, ".probe.handler = %s,", handler);
	put_signed(row, "probe.index", (int64_t)point->index);
	put_string(row, "probe.point", site->name);
	put_string(row, "probe.name", point->name);
	put_string(row, "probe.function", site->function);
	put_signed(row, "pairing.role", site->pairing.role);
	put_signed(row, "pairing.number", site->pairing.number);
	switch (site->provider) {
		PROVIDERS(PUT_POINT)
	case PROVIDER_NONE:
		break;
	}
	close_row(row);
}

static bool is_of(const struct point *point, const char *provider)
{
	return point->site->provider && !strcmp(provider_name(point->site->provider), provider);
}

static void put_points(const struct emitter *emitter, struct row *row, const char *provider)
{
	vector_each(point, &emitter->program->points)
		if (is_of(*point, provider))
			put_point(row, *point, routine_name(emitter, (*point)->handler));
}

void emit_points(struct emitter *emitter, const char *provider)
{
	const char *name = arena_printf("%s_points", provider);
	struct row row = { .text = &emitter->text };
	size_t count = 0, exit_count = 0;

	vector_each(point, &emitter->program->points) {
		if (!is_of(*point, provider))
			continue;
		count++;
		if ((*point)->site->provider == PROVIDER_UPROBE)
			exit_count += (*point)->site->uprobe.exit_count;
	}
	put_blank(row.text);
	if (count < FEWEST_PACKED) {
		put_open(row.text, "static const struct sp_%s_point %s[] =", provider, name);
		put_points(emitter, &row, provider);
		put_close(row.text, ";");
		return;
	}
	put_line(row.text, "static struct sp_%s_point %s[%zu];", provider, name, count);
	row.table = packed_table_new(&emitter->packing, name);
	if (exit_count) {
		put_line(row.text, "static struct sp_exit uprobe_exits[%zu];", exit_count);
		row.exits = packed_table_new(&emitter->packing, "uprobe_exits");
	}
	put_points(emitter, &row, provider);
}
