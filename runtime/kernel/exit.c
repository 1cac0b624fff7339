// SPDX-License-Identifier: GPL-2.0-or-later
/* A request only disables events and tells staprun, which then sends the commands that end the run.
 */
#include "exit.h"
#include "messages.h"
#include "run_state.h"

static atomic_t exit_requested;
static bool failed;
static atomic64_t errors;

bool sp_exit_is_requested(void)
{
	return atomic_read(&exit_requested);
}

bool sp_session_has_failed(void)
{
	return READ_ONCE(failed);
}

u64 sp_error_count(void)
{
	return atomic64_read(&errors);
}

static void request_exit(void)
{
	/* A full barrier, which pairs with the one in sp_enable_events(). */
	bool first = !atomic_xchg(&exit_requested, 1);

	WRITE_ONCE(sp_events_enabled, false);
	if (first)
		sp_send_exit_request();
}

void sp_enable_events(void)
{
	if (sp_exit_is_requested())
		return;
	/* A full barrier: handlers see what begin stored, and a racing request to exit wins. */
	xchg(&sp_events_enabled, true);
	if (sp_exit_is_requested())
		WRITE_ONCE(sp_events_enabled, false);
}

void sp_session_fail(void)
{
	WRITE_ONCE(failed, true);
	request_exit();
}

void sp_handler_failed(struct sp_context *c)
{
	s64 count = atomic64_inc_return(&errors);

	if (sp_script.suppress_errors)
		return;
	sp_send_handler_error(c);
	if (count > sp_script.limits.errors)
		sp_session_fail();
}

void sp_exit(struct sp_context *c)
{
	if (!sp_stopped(c))
		request_exit();
}

void sp_abort(struct sp_context *c)
{
	if (sp_stopped(c))
		return;
	request_exit();
	c->status = SP_ABORTED;
}
