// SPDX-License-Identifier: GPL-2.0-or-later
/* The provider of backtraces has no probes. It serves staprun's commands and frees memory. */
#include <linux/random.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>

#include "capture.h"
#include "interpreters.h"
#include "object_gc.h"
#include "truncation.h"
#include "unloaded_modules.h"
#include "object_dir.h"
#include "preload.h"
#include "table_wait.h"
#include "../memory.h"
#include "tables.h"
#include "mmap_watch.h"

#pragma weak sp_task_ubacktrace
#pragma weak sp_tid_udataname

#define UPKEEP_INTERVAL (HZ / 10)

static struct sp_store_entry **buckets;
static bool is_configured;

static void do_upkeep(struct work_struct *work)
{
	sp_objects_reserve();
	/* The output buffer may have been full when an object was registered. */
	sp_objects_announce();
	sp_objects_request_names();
	sp_interpreters_collect();
	if (sp_backtraces_need_collecting()) {
		sp_backtraces_collect();
		sp_memory_note_collection();
	}
	sp_collect_objects();
	sp_tables_free_retired();
	queue_delayed_work(system_unbound_wq, to_delayed_work(work), UPKEEP_INTERVAL);
}

static DECLARE_DELAYED_WORK(upkeep, do_upkeep);

static void stop(const struct sp_probe_group *group)
{
	sp_table_waits_disable();
}

static void release(const struct sp_probe_group *group)
{
	sp_table_waits_disable();
	sp_mmap_watch_stop();
	cancel_delayed_work_sync(&upkeep);
	sp_unloaded_modules_close();
	sp_object_dir_close();
	sp_vma_cache_close();
	sp_objects_close();
	sp_tables_free();
	sp_interpreters_close();
	sp_capture_close();
	vfree(buckets);
}

static int prepare(const struct sp_probe_group *group)
{
	buckets = vzalloc(SP_BACKTRACE_BUCKETS * sizeof(void *));
	if (!buckets || sp_capture_open() || sp_objects_open() || sp_object_dir_open() ||
	    sp_unloaded_modules_open()) {
		release(group);
		sp_report_error("the kernel has too little free memory for backtraces\n"
				"  hint: lower -DMAXBACKTRACE");
		return -ENOMEM;
	}
	sp_backtraces_open(buckets, get_random_u64());
	queue_delayed_work(system_unbound_wq, &upkeep, UPKEEP_INTERVAL);
	return 0;
}

static unsigned int handler_contexts(void)
{
	const struct sp_probe_group *group;
	unsigned int fires = 0;

	for (group = sp_script.groups; group->provider; group++)
		fires |= group->provider->fires;
	return fires;
}

/* Whether the script takes user stacks or names in tasks other than the current one. */
static bool inspects_other_tasks(void)
{
	return SP_IS_LINKED(sp_task_ubacktrace) || SP_IS_LINKED(sp_tid_udataname);
}

/*
 * A probe on user code waits for the tables of its own task, so a script that has no other kind
 * needs no preloading, unless it names addresses of processes that may be gone.
 */
static enum sp_preload_scope preload_scope(u32 flags)
{
	if (inspects_other_tasks() || (handler_contexts() & SP_FIRES_IN_IDLE_TASKS))
		return SP_PRELOAD_ALL;
	if ((handler_contexts() & SP_FIRES_ATOMIC) || (flags & SP_STACKS_NAMES))
		return SP_PRELOAD_LIKELY;
	return SP_PRELOAD_TARGET;
}

static int configure(const struct sp_stack_configuration *configuration)
{
	const enum sp_preload_scope scope = preload_scope(configuration->flags);
	int error;

	if (is_configured)
		return -EINVAL;
	is_configured = true;
	sp_tables_set_budget(configuration->table_memory);
	if (configuration->frontend_pid)
		sp_note_local_frontend();
	sp_table_waits_enable();
	if (!(configuration->flags & SP_STACKS_USER) ||
	    (!handler_contexts() && !inspects_other_tasks()))
		return 0;
	error = sp_mmap_watch_start(scope != SP_PRELOAD_TARGET);
	if (!error)
		sp_preload_processes(scope);
	return error;
}

static int register_file(const char *path, size_t size)
{
	const size_t length = strnlen(path, size);
	const bool is_hint = length + 1 < size && path[length + 1] == SP_PRELOAD_HINT;

	if (length == size)
		return -EINVAL;
	if (!is_hint || (sp_mmap_watch_preloads() && !sp_target_process()))
		sp_preload_file(path);
	return 0;
}

static int run_command(u32 type, const void *payload, size_t size)
{
	switch (type) {
	case SP_COMMAND_CONFIGURE_STACKS:
		return size < sizeof(struct sp_stack_configuration) ? -EINVAL : configure(payload);
	case SP_COMMAND_REGISTER_FILE:
		return register_file(payload, size);
	case SP_COMMAND_TABLE_PART:
		return size < sizeof(struct sp_table_part) ? -EINVAL
							   : sp_tables_receive_part(payload, size);
	case SP_COMMAND_BIND_OBJECT:
		return size < sizeof(struct sp_object_binding) ? -EINVAL : sp_tables_bind(payload);
	case SP_COMMAND_RELEASE_OBJECT:
		return size < sizeof(u32) ? -EINVAL : sp_release_object(*(const u32 *)payload);
	default:
		return -ENOTTY;
	}
}

static int command(u32 type, const void *payload, size_t size)
{
	int error = run_command(type, payload, size);

	sp_table_waits_wake();
	return error;
}

static void report(const struct sp_probe_group *group)
{
	sp_truncation_report();
	sp_interpreters_report();
	sp_tables_report();
}

const struct sp_provider sp_stack_provider = {
	.prepare = prepare,
	.command = command,
	.stop = stop,
	.report = report,
	.release = release,
};
