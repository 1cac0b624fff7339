// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Return probes, without changing a return address. The breakpoint at a function's entry records
 * the call under its frame. A breakpoint on a return instruction, or at the return address, finds
 * the record by the same stack pointer. A call that an exception leaves just never reaches either.
 *
 * Two calls can have the same stack pointer: one that an exception left and the next, or those of
 * coroutines that take turns on one stack. Their callee-saved registers tell them apart. Some
 * languages do not preserve those registers, so they are consulted only where there is doubt.
 */
#include <linux/bsearch.h>

#include "pending_calls.h"
#include "user_probe.h"
#include "../arch/user_calls.h"

/* An endless chain of tail calls would take all of the script's memory. */
#define LONGEST_CHAIN 65536

/* In sp_pending_call.flags. A record with no probe announces a jump to its `function`. */
#define IS_WATCHED 0x1 /* its return address has a breakpoint */
#define IS_MISSED 0x2  /* it needs one and has none, so it is counted until it returns otherwise */
#define IS_LOOP 0x4    /* the jump is no call */
#define IS_SHARED 0x8  /* it has displaced another call from the same place */
#define IS_AFTER_LONGJMP 0x10 /* it began with the registers that an earlier longjmp() left */

static atomic64_t missed, too_deep, doubtful;

/* Go moves a goroutine's stack to grow it, but keeps each frame's distance from the top. */
static noinline struct sp_frame_key go_frame(struct pt_regs *regs, unsigned long stack_pointer)
{
	for (unsigned int place = 0; place < SP_GOROUTINE_PLACES; place++) {
		/* Its first two words are the bounds of its stack. */
		const unsigned long goroutine = sp_goroutine(regs, place);
		const unsigned long low = goroutine ? sp_read_task_word(regs, goroutine) : 0;
		const unsigned long high =
			low ? sp_read_task_word(regs, goroutine + sp_word_size(regs)) : 0;

		if (low <= stack_pointer && stack_pointer < high)
			return (struct sp_frame_key){ goroutine, high - stack_pointer };
	}
	return (struct sp_frame_key){ 0, stack_pointer };
}

static struct sp_frame_key frame_of(struct pt_regs *regs, unsigned long stack_pointer, bool is_go)
{
	return is_go ? go_frame(regs, stack_pointer) : (struct sp_frame_key){ 0, stack_pointer };
}

/* Goroutines have stacks of their own, and no callee-saved registers. */
static unsigned long registers_of(const struct sp_frame_key *frame, struct pt_regs *regs)
{
	return frame->stack ? 0 : sp_callee_saved_hash(regs);
}

static void displace(const struct sp_frame_key *frame, struct sp_pending_call *calls)
{
	if (!frame->stack)
		sp_pending_calls_displace(frame, calls);
	else
		while (calls)
			calls = sp_pending_call_free(calls);
}

static unsigned long return_address_of(struct pt_regs *regs)
{
	return sp_true_return_address(sp_raw_return_address(regs), user_stack_pointer(regs));
}

static sp_return_handler reach_return_address;

static void watch(struct sp_pending_call *call)
{
	switch (sp_watch_return_address(call->probe, call->return_address, reach_return_address)) {
	case SP_WATCHED:
		call->flags |= IS_WATCHED;
		break;
	case SP_WATCH_FAILED:
		call->flags |= IS_MISSED;
		atomic64_inc(&missed);
		break;
	case SP_WATCH_NEEDLESS:
		break;
	}
}

static int compare_exit(const void *offset, const void *exit)
{
	const u64 left = *(const u64 *)offset, right = ((const struct sp_exit *)exit)->offset;

	return left < right ? -1 : left > right;
}

/* The call's own description of the exit that `regs` is at. NULL if it cannot leave by that. */
static const struct sp_exit *exit_of(const struct sp_pending_call *call, struct pt_regs *regs)
{
	const struct sp_uprobe_point *point = ((const struct sp_user_probe *)call->probe)->point;
	const u64 offset = instruction_pointer(regs) - call->function + point->offset;

	return __inline_bsearch(&offset, point->exits, point->exit_count, sizeof(*point->exits),
				compare_exit);
}

/*
 * At a function's entry, unlinks and returns the frame's calls that have been abandoned or
 * suspended. The others have led here by tail calls.
 */
static struct sp_pending_call *split_off_stale(struct sp_pending_call **link, struct pt_regs *regs,
					       unsigned long return_address)
{
	const struct sp_pending_call *calls = *link;
	struct sp_pending_call *stale;

	/* A cycle of tail calls would have been announced, so an earlier call of it is over. */
	if (calls && calls->return_address == return_address &&
	    ((calls->flags & (IS_WATCHED | IS_MISSED)) || exit_of(calls, regs)))
		while (*link && (*link)->function != instruction_pointer(regs))
			link = &(*link)->next;
	stale = *link;
	*link = NULL;
	return stale;
}

static struct sp_pending_call *record_call(const struct sp_user_probe *probe, struct pt_regs *regs,
					   unsigned long return_address, u32 tail_depth)
{
	const unsigned long function = instruction_pointer(regs);
	struct sp_pending_call *call;

	if (probe->point->caller && return_address != function + probe->point->caller)
		return NULL;
	if (tail_depth >= LONGEST_CHAIN) {
		atomic64_inc(&too_deep);
		return NULL;
	}
	call = sp_pending_call_new(probe, true);
	if (!call)
		return NULL;
	call->function = function;
	call->return_address = return_address;
	call->tail_depth = tail_depth;
	if (sp_follows_longjmp(regs, return_address,
			       user_stack_pointer(regs) + sp_return_step(regs)))
		call->flags = IS_AFTER_LONGJMP;
	/* First, so that the time that this may take is no part of the call's. */
	if (probe->has_other_exits)
		watch(call);
	if (probe->entry) {
		struct sp_event event = { .regs = regs,
					  .argument_layout = probe->point->argument_layout,
					  .saved = &call->values };

		sp_fire_sleepable(probe->entry, &event);
	}
	return call;
}

/* With lazy binding, a GOT slot gets its value only after the jump, so it is read again. */
static bool leads_to(const struct sp_pending_call *jump, struct pt_regs *regs)
{
	return jump->function == instruction_pointer(regs) ||
	       (jump->slot && sp_read_task_word(regs, jump->slot) == instruction_pointer(regs));
}

void sp_pass_entry(const struct sp_breakpoint_use *uses, unsigned int count, struct pt_regs *regs)
{
	const unsigned long return_address = return_address_of(regs);
	const struct sp_frame_key frame =
		frame_of(regs, user_stack_pointer(regs), uses->probe->point->is_go);
	struct sp_pending_call *older = sp_pending_calls_take(&frame), *calls, **end = &calls;
	struct sp_pending_call *stale = NULL;
	bool has_jumped = false, is_loop = false;
	u32 flags = 0;

	if (older && !older->probe) {
		has_jumped = leads_to(older, regs);
		is_loop = has_jumped && (older->flags & IS_LOOP);
		older = sp_pending_call_free(older);
	}
	if (!has_jumped)
		stale = split_off_stale(&older, regs, return_address);
	if (unlikely(stale)) {
		flags = stale->return_address == return_address ? IS_SHARED : 0;
		displace(&frame, stale);
	}
	for (; count--; uses++) {
		const struct sp_user_probe *probe = uses->probe;
		const bool is_return = probe->point->pairing.role == SP_ROLE_RETURN;

		/* A statement or a marker has no exits, and fires in each turn of the loop. */
		if ((is_loop && (is_return || probe->point->exit_count)) ||
		    !sp_probe_wants_current(probe))
			continue;
		if (!is_return) {
			sp_fire_user_probe(probe, regs);
		} else if (sp_session_is_running()) {
			*end = record_call(probe, regs, return_address,
					   older ? older->tail_depth + 1 : 0);
			if (!*end)
				continue;
			(*end)->registers = registers_of(&frame, regs);
			(*end)->flags |= flags;
			end = &(*end)->next;
		}
	}
	*end = older;
	sp_pending_calls_put(&frame, calls);
}

/* `regs` is as just after the return. */
static void fire_return(struct sp_pending_call *call, struct pt_regs *regs)
{
	const struct sp_user_probe *probe = call->probe;
	struct sp_event event = {
		.regs = regs,
		.flags = SP_EVENT_RETURN,
		.function = call->function,
		.saved = &call->values,
	};

	if (unlikely(call->flags & IS_MISSED))
		atomic64_dec(&missed);
	if ((!probe->entry || sp_has_saved_values(&call->values)) && sp_probe_wants_current(probe))
		sp_fire_sleepable(&probe->point->probe, &event);
}

/*
 * Whether the return is the call's own. Outside the function's code it may be that of the next
 * function that was called through the same pointer, after an exception left this one.
 */
static bool ends_call(const struct sp_pending_call *call, unsigned long registers, bool is_own_code)
{
	u8 code[SP_CODE_SAMPLE];

	if (likely(call->registers == registers))
		return true;
	if (!(call->flags & IS_SHARED) &&
	    (is_own_code ||
	     (sp_read_task(code, call->return_address - sizeof(code), sizeof(code)) &&
	      sp_ends_with_direct_call(code))))
		return true;
	atomic64_inc(&doubtful);
	return false;
}

/* Makes a copy, because an interrupt may walk the task's stack from the real registers. */
static void simulate_return(struct pt_regs *after, struct pt_regs *regs, const struct sp_exit *exit)
{
	*after = *regs;
	sp_set_position(after, return_address_of(regs),
			user_stack_pointer(regs) + sp_return_step(regs) + exit->popped);
}

/* With -g a handler may have assigned to $return. */
static void keep_changes(struct pt_regs *regs, struct pt_regs *after)
{
	if (unlikely(sp_script.guru)) {
		sp_set_position(after, instruction_pointer(regs), user_stack_pointer(regs));
		*regs = *after;
	}
}

void sp_fire_at_return(const struct sp_breakpoint_use *use, struct pt_regs *regs)
{
	struct sp_pending_call call = {
		.probe = use->probe,
		.function = instruction_pointer(regs) - use->offset + use->probe->point->offset,
	};
	struct pt_regs after;

	simulate_return(&after, regs, use->exit);
	fire_return(&call, &after);
	keep_changes(regs, &after);
}

/* Fires the calls that end here, and returns those that end at their return address. */
static struct sp_pending_call *pass_return(struct sp_pending_call *calls,
					   const struct sp_exit *exit, struct pt_regs *regs,
					   unsigned long registers)
{
	struct pt_regs after;

	simulate_return(&after, regs, exit);
	for (struct sp_pending_call **link = &calls, *call; (call = *link);) {
		const struct sp_exit *known = exit_of(call, regs);
		const bool is_same_call = call->return_address == instruction_pointer(&after);

		if (!known && is_same_call && (call->flags & IS_WATCHED)) {
			link = &call->next;
			continue;
		}
		/* Other callers share a tail-called function. Its own code may change the address.
		 */
		if (known && (is_same_call || known->is_own) &&
		    ends_call(call, registers, known->is_own))
			fire_return(call, &after);
		*link = sp_pending_call_free(call);
	}
	keep_changes(regs, &after);
	return calls;
}

static unsigned long operand_of(const struct sp_jump_target *target, struct pt_regs *regs)
{
	unsigned long address = target->displacement;

	if (target->has_base)
		address += *sp_saved_register(regs, target->base);
	if (target->scale)
		address += *sp_saved_register(regs, target->index) * target->scale;
	return sp_word_size(regs) == 4 ? (u32)address : address;
}

static void watch_tail_call(struct sp_pending_call *calls, struct pt_regs *regs)
{
	const unsigned long return_address = return_address_of(regs);

	/* Where an older call in a chain of tail calls is watched, so are all before it. */
	for (struct sp_pending_call *call = calls; call; call = call->next) {
		const bool is_settled = call->flags & (IS_WATCHED | IS_MISSED);

		if (is_settled && call->tail_depth + 1 < calls->tail_depth)
			break;
		if (!is_settled && call->return_address == return_address && exit_of(call, regs))
			watch(call);
	}
}

/* Tells the entry that the jump leads to, if that is probed, that it is not being called anew. */
static struct sp_pending_call *announce_jump(struct sp_pending_call *calls,
					     const struct sp_exit *exit, struct pt_regs *regs)
{
	const unsigned long operand = operand_of(&exit->target, regs);
	struct sp_pending_call *jump = sp_pending_call_new(NULL, true);

	if (!jump)
		return calls;
	jump->next = calls;
	jump->slot = exit->target.is_loaded ? operand : 0;
	jump->function = jump->slot ? sp_read_task_word(regs, operand) : operand;
	jump->flags = exit->kind == SP_EXIT_LOOP ? IS_LOOP : 0;
	return jump;
}

static struct sp_pending_call *take_calls(const struct sp_frame_key *frame, unsigned long registers)
{
	struct sp_pending_call *calls = sp_pending_calls_take(frame), *resumed;

	if (calls && !calls->probe)
		calls = sp_pending_call_free(calls);
	if (likely(calls && calls->registers == registers) || frame->stack)
		return calls;
	resumed = sp_pending_calls_take_displaced(frame, registers);
	if (resumed && calls)
		displace(frame, calls);
	return resumed ?: calls;
}

void sp_pass_exit(const struct sp_exit *exit, bool is_go, struct pt_regs *regs)
{
	struct sp_pending_call *calls;
	struct sp_frame_key frame;
	unsigned long registers;

	if (exit->condition && !sp_jump_is_taken(regs, exit->condition))
		return;
	frame = frame_of(regs, user_stack_pointer(regs), is_go);
	registers = registers_of(&frame, regs);
	calls = take_calls(&frame, registers);
	if (!calls && exit->kind != SP_EXIT_LOOP)
		return;
	if (exit->kind == SP_EXIT_TAIL_CALL)
		watch_tail_call(calls, regs);
	if (exit->kind == SP_EXIT_RETURN)
		calls = pass_return(calls, exit, regs, registers);
	else
		calls = announce_jump(calls, exit, regs);
	sp_pending_calls_put(&frame, calls);
}

/* In "if (!setjmp(b)) f();", the second return of setjmp() branches to f's return address. */
static bool is_left_by_longjmp(const struct sp_pending_call *call, struct pt_regs *regs)
{
	return !(call->flags & IS_AFTER_LONGJMP) &&
	       sp_follows_longjmp(regs, call->return_address, user_stack_pointer(regs));
}

static void reach_return_address(bool is_go, struct pt_regs *regs)
{
	const unsigned long address = instruction_pointer(regs);
	const unsigned long stack_pointer = sp_returned_from(regs);
	struct sp_frame_key frame;
	unsigned long registers;

	if (!stack_pointer)
		return;
	frame = frame_of(regs, stack_pointer, is_go);
	registers = registers_of(&frame, regs);
	for (struct sp_pending_call *call = take_calls(&frame, registers); call;
	     call = sp_pending_call_free(call))
		if ((call->flags & IS_WATCHED) && call->return_address == address &&
		    !is_left_by_longjmp(call, regs) && ends_call(call, registers, false))
			fire_return(call, regs);
}

void sp_report_missed_returns(void)
{
	if (atomic64_read(&missed) > 0)
		sp_report_warning(
			"%lld returns were missed: the functions left by a tail call or through unknown code, and no breakpoint could safely be put at their return addresses; probe the function that is called last",
			atomic64_read(&missed));
	if (atomic64_read(&too_deep))
		sp_report_warning(
			"%lld returns were missed, as at most %d tail calls in a row are followed",
			atomic64_read(&too_deep), LONGEST_CHAIN);
	if (atomic64_read(&doubtful))
		sp_report_warning(
			"%lld calls were taken as abandoned, because their frames returned with other callee-saved registers; if no exception or longjmp() left them, their returns were missed",
			atomic64_read(&doubtful));
	sp_pending_calls_report();
}
