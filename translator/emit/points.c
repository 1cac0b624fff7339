// SPDX-License-Identifier: GPL-2.0-or-later
/* The members of each provider's point, as C. */
#include "translator/emit/points.h"

#include "translator/c_literals.h"

/* The member's type chooses how it is written. */
#define PUT(member)                                                                                \
	_Generic(point->member, const char *: put_string, sp_u64: put_unsigned, default: put_signed)( \
		text, #member, point->member)

static void put_string(struct text *text, const char *member, const char *value)
{
	if (value)
		put_line(text, ".%s = %s,", member, c_string(value));
}

static void put_unsigned(struct text *text, const char *member, sp_u64 value)
{
	if (value)
		put_line(text, ".%s = %#llx,", member, value);
}

static void put_signed(struct text *text, const char *member, int64_t value)
{
	if (value)
		put_line(text, ".%s = %s,", member, c_number(value));
}

static void put_processes(struct text *text, const struct sp_process_choice *choice)
{
	put_string(text, "processes.program", choice->program);
	put_signed(text, "processes.pid", choice->pid);
}

static void put_counter(struct text *text, const struct sp_counter_point *point)
{
	PUT(name);
	PUT(type);
	PUT(config);
	PUT(is_optional);
	put_processes(text, &point->processes);
}

static void put_kprobe(struct text *text, const struct sp_kprobe_point *point)
{
	PUT(module);
	PUT(symbol);
	PUT(offset);
	PUT(caller);
	PUT(max_active);
	PUT(argument_layout);
	PUT(from_wildcard);
}

static void put_netfilter(struct text *text, const struct sp_netfilter_point *point)
{
	PUT(family);
	PUT(hook);
	PUT(priority);
}

static void put_perf(struct text *text, const struct sp_perf_point *point)
{
	PUT(type);
	PUT(config);
	PUT(period);
	PUT(is_frequency);
	PUT(is_optional);
	PUT(is_filtered);
	put_processes(text, &point->processes);
	PUT(watch.address);
	PUT(watch.length);
	PUT(watch.is_relative);
	PUT(watch.sees_reads);
}

static void put_procfs(struct text *text, const struct sp_procfs_point *point)
{
	PUT(path);
	PUT(mode);
	PUT(size);
	PUT(is_write);
}

static void put_session(struct text *text, const struct sp_session_point *point)
{
	PUT(phase);
	PUT(sequence);
}

static void put_syscall(struct text *text, const struct sp_syscall_point *point)
{
	PUT(row);
	PUT(is_filtered);
	put_processes(text, &point->processes);
}

static void put_task(struct text *text, const struct sp_task_point *point)
{
	PUT(is_thread);
	PUT(is_end);
	put_processes(text, &point->processes);
}

static void put_timer(struct text *text, const struct sp_timer_point *point)
{
	PUT(interval);
	PUT(spread);
	PUT(in_jiffies);
	PUT(on_every_cpu);
	PUT(is_deferred);
}

static void put_tracepoint(struct text *text, const struct sp_tracepoint_point *point)
{
	PUT(name);
	PUT(module);
	PUT(argument_count);
	PUT(from_wildcard);
}

static void put_exit(struct text *text, const struct sp_exit *point)
{
	put_open(text, "%s", "");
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
	put_close(text, ",");
}

static void put_uprobe(struct text *text, const struct sp_uprobe_point *point)
{
	PUT(path);
	put_line(text, ".fingerprint = { %llu, %llu, %#llx },", point->fingerprint.offset,
		 point->fingerprint.size, point->fingerprint.hash);
	put_processes(text, &point->processes);
	PUT(offset);
	PUT(semaphore);
	PUT(start_up);
	PUT(semaphore_distance);
	PUT(caller);
	PUT(argument_layout);
	PUT(has_frame);
	PUT(from_wildcard);
	if (point->exit_count) {
		put_open(text, ".exits = (const struct sp_exit[])");
		for (size_t i = 0; i < point->exit_count; i++)
			put_exit(text, &point->exits[i]);
		put_close(text, ",");
	}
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
		put_##name(text, &site->name);                                                     \
		break;

void emit_point_members(struct text *text, const struct site *site)
{
	if (site->pairing.role != SP_ROLE_ALONE)
		put_line(text, ".pairing = { %s, %u },",
			 site->pairing.role == SP_ROLE_ENTRY ? "SP_ROLE_ENTRY" : "SP_ROLE_RETURN",
			 site->pairing.number);
	switch (site->provider) {
		PROVIDERS(PUT_POINT)
	case PROVIDER_NONE:
		break;
	}
}
