// SPDX-License-Identifier: GPL-2.0-or-later
/* The provider behind backtraces: it has no probes, but memory, commands and a collector. */
#include <linux/random.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>

#include "capture.h"
#include "collection.h"
#include "cuts.h"
#include "departures.h"
#include "folder.h"
#include "functions.h"
#include "mappings.h"
#include "../memory.h"
#include "tables.h"
#include "watch.h"

#define UPKEEP_INTERVAL (HZ / 10)

static struct sp_store_entry **buckets;
static bool is_configured;

static void keep_up(struct work_struct *work)
{
	sp_objects_top_up();
	/* In case the output buffer was full when an object was met. */
	sp_objects_announce();
	sp_objects_ask_for_names();
	if (sp_backtraces_need_collecting()) {
		sp_backtraces_collect();
		sp_memory_note_collection();
	}
	sp_collect_objects();
	sp_tables_free_retired();
	queue_delayed_work(system_unbound_wq, to_delayed_work(work), UPKEEP_INTERVAL);
}

static DECLARE_DELAYED_WORK(upkeep, keep_up);

static void stop(const struct sp_probe_group *group)
{
	sp_objects_end_waiting();
}

static void release(const struct sp_probe_group *group)
{
	sp_objects_end_waiting();
	sp_watch_stop();
	cancel_delayed_work_sync(&upkeep);
	sp_departures_close();
	sp_folder_close();
	sp_spaces_close();
	sp_objects_close();
	sp_tables_free();
	sp_capture_close();
	vfree(buckets);
}

static int prepare(const struct sp_probe_group *group)
{
	buckets = vzalloc(SP_BACKTRACE_BUCKETS * sizeof(void *));
	if (!buckets || sp_capture_open() || sp_objects_open() || sp_folder_open() ||
	    sp_departures_open()) {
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

/* Handlers that may sleep wait for what they meet, unless they name addresses from elsewhere. */
static bool must_anticipate(u32 flags)
{
	return (handler_contexts() & SP_FIRES_ATOMIC) || (flags & SP_STACKS_NAMES);
}

static int configure(const struct sp_stack_configuration *configuration)
{
	int error;

	if (is_configured)
		return -EINVAL;
	is_configured = true;
	sp_tables_set_budget(configuration->table_memory);
	sp_objects_allow_waiting(find_get_pid(configuration->service_pid));
	if (!(configuration->flags & SP_STACKS_USER) || !handler_contexts())
		return 0;
	error = sp_watch_start(must_anticipate(configuration->flags));
	if (!error)
		sp_meet_running_processes();
	return error;
}

static int command(u32 type, const void *payload, size_t size)
{
	switch (type) {
	case SP_COMMAND_CONFIGURE_STACKS:
		return size < sizeof(struct sp_stack_configuration) ? -EINVAL : configure(payload);
	case SP_COMMAND_MEET_FILE:
		if (!memchr(payload, '\0', size))
			return -EINVAL;
		sp_meet_file(payload);
		return 0;
	case SP_COMMAND_TABLE_PART:
		return size < sizeof(struct sp_table_part) ? -EINVAL
							   : sp_tables_take_part(payload, size);
	case SP_COMMAND_BIND_OBJECT:
		return size < sizeof(struct sp_object_binding) ? -EINVAL : sp_tables_bind(payload);
	case SP_COMMAND_RELEASE_OBJECT:
		return size < sizeof(u32) ? -EINVAL : sp_release_object(*(const u32 *)payload);
	default:
		return -ENOTTY;
	}
}

static void report(const struct sp_probe_group *group)
{
	sp_cuts_report();
	sp_tables_report();
}

const struct sp_provider sp_stack_provider = {
	.prepare = prepare,
	.command = command,
	.stop = stop,
	.report = report,
	.release = release,
};
