// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Takes the providers through the stages of a run, on staprun's commands. session_mutex protects
 * everything here, and so the providers' callbacks run one at a time.
 */
#include <linux/mutex.h>

#include "arch/cpu.h"
#include "exit.h"
#include "invocation.h"
#include "locks.h"
#include "losses.h"
#include "memory.h"
#include "messages.h"
#include "mm_lock.h"
#include "ring.h"
#include "run_state.h"
#include "session.h"
#include "session_probes.h"
#include "settings.h"
#include "target_choice.h"
#include "target_watch.h"
#include "timing.h"

/* They are linked only into a script that allocates memory. */
#pragma weak sp_memory_create
#pragma weak sp_memory_destroy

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

/* Each group before `end`, which may be NULL for none. */
#define for_each_group(group, end)                                                                 \
	for ((group) = sp_script.groups; (end) && (group) != (end); (group)++)

static bool init_state(const struct sp_configuration *configuration)
{
	pid_t missing;

	sp_run_state_init();
	missing = sp_targets_find(configuration);
	if (!missing)
		return true;
	sp_report_error("there is no process %d\n  hint: give -x the ID of a running process",
			missing);
	return false;
}

static bool create_parts(void)
{
	if (!sp_losses_create() && !sp_contexts_create() && !sp_invocation_create() &&
	    !sp_locks_create() && !(SP_IS_LINKED(sp_memory_create) && sp_memory_create()) &&
	    !sp_timing_create() && !sp_mm_lock_create())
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

/* Once the ring exists, failures are reported through it and the run ends in the usual way. */
static int configure(const struct sp_configuration *configuration)
{
	int error = sp_ring_create(configuration->buffer_size);

	if (error)
		return error;
	stage = STAGE_CONFIGURED;
	if (sp_script.unpack)
		sp_script.unpack();
	if (!init_state(configuration) || !create_parts() || !prepare() || !set_up_globals())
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
	sp_target_watch_start();
	run_phase(SP_PHASE_BEGIN);
	if (sp_exit_is_requested())
		return;
	sp_enable_events();
	for_each_group(group, armed_end)
		if (group->provider->start)
			group->provider->start(group);
}

static void disarm(void)
{
	const struct sp_probe_group *group;

	WRITE_ONCE(sp_events_enabled, false);
	for_each_group(group, armed_end)
		if (group->provider->stop)
			group->provider->stop(group);
	while (armed_end && armed_end != sp_script.groups) {
		group = --armed_end;
		if (group->provider->disarm)
			group->provider->disarm(group);
	}
	sp_wait_for_handlers();
	sp_target_watch_stop();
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
	/* After a failure, which has been reported, the command's provider may not be prepared. */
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
	case SP_COMMAND_CHOOSE_TARGETS:
		return stage == STAGE_LOADED ? sp_targets_choose(payload, size) : -EINVAL;
	case SP_COMMAND_SEND_PROFILE:
		if (stage != STAGE_STARTED)
			return -EINVAL;
		run_phase(SP_PHASE_SWAP_PROFILE);
		run_phase(SP_PHASE_SEND_PROFILE);
		return 0;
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
	sp_mm_lock_destroy();
	sp_timing_destroy();
	if (SP_IS_LINKED(sp_memory_destroy))
		sp_memory_destroy();
	sp_locks_destroy();
	sp_contexts_destroy();
	sp_invocation_destroy();
	sp_losses_destroy();
	sp_ring_destroy();
	sp_targets_release();
	mutex_unlock(&session_mutex);
}
