// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * staprun sends a command at least once a second while it compiles tables. If it falls silent, it
 * is stopped or blocked on its output, and no task waits again until it is heard from.
 */
#include <linux/wait.h>

#include "table_wait.h"

#define LOAD_TIMEOUT (60 * HZ)
#define SILENCE_TIMEOUT (10 * HZ)

static DECLARE_WAIT_QUEUE_HEAD(waiters);
/* No lock: waiters read these again after every wake-up. */
static bool is_enabled, staprun_is_silent;
static unsigned long last_command_at = INITIAL_JIFFIES;

static bool wait_is_over(const struct sp_object *object)
{
	return !sp_object_is_pending(object) || !READ_ONCE(is_enabled) ||
	       READ_ONCE(staprun_is_silent);
}

static unsigned long silence_deadline(const struct sp_object *object)
{
	unsigned long heard = READ_ONCE(last_command_at);

	return (time_after(heard, object->registered_at) ? heard : object->registered_at) +
	       SILENCE_TIMEOUT;
}

void sp_wait_for_tables_until(const struct sp_object *object, unsigned long deadline)
{
	if (wait_is_over(object) || sp_task_is_staprun(current))
		return;
	for (;;) {
		long left = deadline - jiffies, until_silent = silence_deadline(object) - jiffies;

		if (left <= 0)
			return;
		if (until_silent <= 0) {
			WRITE_ONCE(staprun_is_silent, true);
			return;
		}
		if (wait_event_killable_timeout(waiters, wait_is_over(object),
						min(left, until_silent)))
			return;
	}
}

void sp_wait_for_tables(const struct sp_object *object)
{
	sp_wait_for_tables_until(object, object->registered_at + LOAD_TIMEOUT);
}

void sp_table_waits_wake(void)
{
	WRITE_ONCE(last_command_at, jiffies);
	WRITE_ONCE(staprun_is_silent, false);
	wake_up_all(&waiters);
}

void sp_table_waits_enable(void)
{
	WRITE_ONCE(is_enabled, true);
}

void sp_table_waits_disable(void)
{
	WRITE_ONCE(is_enabled, false);
	wake_up_all(&waiters);
}
