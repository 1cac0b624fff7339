// SPDX-License-Identifier: GPL-2.0-or-later
/* Takes the providers through the stages of a run, on staprun's commands. */
#include <linux/mutex.h>
#include <linux/pid.h>

#include "invocation.h"
#include "locks.h"
#include "losses.h"
#include "memory.h"
#include "messages.h"
#include "ring.h"
#include "session.h"
#include "timing.h"

enum stage {
	STAGE_LOADED,
	STAGE_CONFIGURED,
	STAGE_STARTED,
	STAGE_DISARMED,
	STAGE_FINISHED,
};

static DEFINE_MUTEX(session_mutex);
static enum stage stage;
static const struct sp_probe_group *prepared_end, *armed_end;
static bool has_begun;

static struct pid *target;
static bool target_is_held;
static pid_t staprun_pids[3]; /* the worker, the guardian and the service */

bool sp_events_count __read_mostly;
static atomic_t exit_requested;
static bool failed;
static atomic64_t errors;

/* Each group before `end`, which may be NULL for none. */
#define for_each_group(group, end)                                                                 \
	for ((group) = sp_script.groups; (end) && (group) != (end); (group)++)

bool sp_session_is_running(void)
{
	return READ_ONCE(sp_events_count);
}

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

struct pid *sp_target_process(void)
{
	return target;
}

bool sp_target_is_held(void)
{
	return target_is_held;
}

static void request_exit(void)
{
	/* A full barrier, which pairs with the one in start(). */
	bool first = !atomic_xchg(&exit_requested, 1);

	WRITE_ONCE(sp_events_count, false);
	if (first)
		sp_send_exit_request();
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

sp_long sp_target(struct sp_context *c)
{
	return pid_nr(target);
}

sp_long sp_stp_pid(struct sp_context *c)
{
	return staprun_pids[0];
}

static void note_staprun(void)
{
	const struct task_struct *task = current;

	rcu_read_lock();
	for (int i = 0; i < ARRAY_SIZE(staprun_pids); i++) {
		staprun_pids[i] = task->tgid;
		task = rcu_dereference(task->real_parent);
	}
	rcu_read_unlock();
}

bool sp_current_carries_output(void)
{
	for (int i = 0; i < ARRAY_SIZE(staprun_pids); i++)
		if (current->tgid == staprun_pids[i])
			return true;
	return false;
}

static bool find_target(const struct sp_configuration *configuration)
{
	if (!configuration->target)
		return true;
	target = find_get_pid(configuration->target);
	target_is_held = configuration->flags & SP_TARGET_IS_HELD;
	if (!target)
		sp_report_error(
			"there is no process %u\n  hint: give -x the ID of a running process",
			configuration->target);
	return target;
}

static bool allocate(void)
{
	if (!sp_contexts_create() && !sp_locks_create() && !sp_memory_create() &&
	    !sp_timing_create())
		return true;
	sp_report_error("the kernel has too little free memory for this script\n"
			"  hint: lower -DMAXSTRINGLEN, -DMAXNESTING or the declared array sizes");
	return false;
}

static bool prepare(void)
{
	for (prepared_end = sp_script.groups; prepared_end->provider; prepared_end++)
		if (prepared_end->provider->prepare &&
		    prepared_end->provider->prepare(prepared_end))
			return false;
	return true;
}

static bool set_up_globals(void)
{
	struct sp_probe probe = { .handler = sp_script.set_up, .point = "begin" };

	return !probe.handler || sp_run_set_up(&probe);
}

/* Once there is a ring, failures are told through it and the run winds down as usual. */
static int configure(const struct sp_configuration *configuration)
{
	int error = sp_ring_create(configuration->buffer_size);

	if (error)
		return error;
	stage = STAGE_CONFIGURED;
	note_staprun();
	if (!find_target(configuration) || !allocate() || !prepare() || !set_up_globals())
		sp_session_fail();
	return 0;
}

static bool arm(void)
{
	for (armed_end = sp_script.groups; armed_end->provider; armed_end++)
		if (armed_end->provider->arm && armed_end->provider->arm(armed_end))
			return false;
	return true;
}

static void run_phase(enum sp_session_phase phase)
{
	const struct sp_probe_group *group;

	for_each_group(group, prepared_end)
		if (group->provider == &sp_session_provider)
			sp_run_session_probes(group, phase);
}

static void start(void)
{
	const struct sp_probe_group *group;

	if (sp_session_has_failed() || !arm()) {
		sp_session_fail();
		return;
	}
	has_begun = true;
	run_phase(SP_PHASE_BEGIN);
	if (sp_exit_is_requested())
		return;
	/* Handlers must see what begin stored, and a request to exit must not be overwritten. */
	xchg(&sp_events_count, true);
	if (sp_exit_is_requested())
		WRITE_ONCE(sp_events_count, false);
	for_each_group(group, armed_end)
		if (group->provider->start)
			group->provider->start(group);
}

static void disarm(void)
{
	const struct sp_probe_group *group;

	WRITE_ONCE(sp_events_count, false);
	for_each_group(group, armed_end)
		if (group->provider->stop)
			group->provider->stop(group);
	while (armed_end && armed_end != sp_script.groups) {
		group = --armed_end;
		if (group->provider->disarm)
			group->provider->disarm(group);
	}
	sp_wait_for_handlers();
}

static void finish(void)
{
	const struct sp_probe_group *group;

	if (!has_begun)
		return;
	run_phase(SP_PHASE_END);
	if (sp_session_has_failed())
		run_phase(SP_PHASE_ERROR);
	sp_timing_report();
	for_each_group(group, prepared_end)
		if (group->provider->report)
			group->provider->report(group);
	sp_report_losses();
}

static int advance(enum stage from, void (*step)(void), u32 answer)
{
	if (stage != from)
		return -EINVAL;
	step();
	stage++;
	sp_send_waiting(answer, "", 0);
	return 0;
}

static int offer_to_providers(u32 type, const void *payload, size_t size)
{
	const struct sp_probe_group *group;
	int result;

	for_each_group(group, prepared_end) {
		if (!group->provider->command)
			continue;
		result = group->provider->command(type, payload, size);
		if (result != -ENOTTY)
			return result;
	}
	/* Its provider may be one that was never prepared; the cause has been reported. */
	return sp_session_has_failed() ? 0 : -ENOTTY;
}

static int dispatch(u32 type, const void *payload, size_t size)
{
	switch (type) {
	case SP_COMMAND_CONFIGURE:
		if (stage != STAGE_LOADED || size < sizeof(struct sp_configuration))
			return -EINVAL;
		return configure(payload);
	case SP_COMMAND_SET_GLOBAL:
		if (stage != STAGE_CONFIGURED)
			return -EINVAL;
		if (!sp_session_has_failed() && !sp_set_global(payload, size))
			sp_session_fail();
		return 0;
	case SP_COMMAND_START:
		return advance(STAGE_CONFIGURED, start, SP_RECORD_STARTED);
	case SP_COMMAND_DISARM:
		return advance(STAGE_STARTED, disarm, SP_RECORD_DISARMED);
	case SP_COMMAND_FINISH:
		return advance(STAGE_DISARMED, finish, SP_RECORD_FINISHED);
	default:
		return offer_to_providers(type, payload, size);
	}
}

int sp_session_command(u32 type, const void *payload, size_t size)
{
	int result;

	if (mutex_lock_killable(&session_mutex))
		return -EINTR;
	result = dispatch(type, payload, size);
	mutex_unlock(&session_mutex);
	return result;
}

void sp_session_close(void)
{
	mutex_lock(&session_mutex);
	sp_ring_abandon();
	disarm();
	while (prepared_end && prepared_end != sp_script.groups) {
		const struct sp_probe_group *group = --prepared_end;

		if (group->provider->release)
			group->provider->release(group);
	}
	sp_timing_destroy();
	sp_memory_destroy();
	sp_locks_destroy();
	sp_contexts_destroy();
	sp_ring_destroy();
	put_pid(target);
	target = NULL;
	mutex_unlock(&session_mutex);
}
