// SPDX-License-Identifier: GPL-2.0-or-later
#include "tracepoint_callback.h"

#include "../arch/cpu.h"
#include "../arch/registers.h"
#include "../removal.h"

#ifndef SP_CALLBACK_TYPES_ARE_CHECKED
static __always_inline void fire(const struct sp_tracepoint_callback *callback,
				 const u64 *arguments)
{
	struct sp_event event = {
		.arguments = arguments,
		.argument_count = callback->point->argument_count,
	};

	sp_fire(&callback->point->probe, &event);
}

/*
 * A callback may declare more register parameters than it is passed, but no more stack ones, and
 * so there is one for each count from there on. A narrow argument has junk in its upper bits.
 */
#define PARAMETERS_5 u64 a1, u64 a2, u64 a3, u64 a4, u64 a5
#define PARAMETERS_6 PARAMETERS_5, u64 a6
#define PARAMETERS_7 PARAMETERS_6, u64 a7
#define PARAMETERS_8 PARAMETERS_7, u64 a8
#define PARAMETERS_9 PARAMETERS_8, u64 a9
#define PARAMETERS_10 PARAMETERS_9, u64 a10
#define PARAMETERS_11 PARAMETERS_10, u64 a11
#define PARAMETERS_12 PARAMETERS_11, u64 a12

#define CALLBACK(count, ...)                                                                       \
	static void take_##count(void *callback, PARAMETERS_##count)                               \
	{                                                                                          \
		fire(callback, (const u64[]){ a1, a2, a3, a4, __VA_ARGS__ });                      \
	}

/* NOLINTBEGIN(readability-function-size): the kernel chooses the parameters */
CALLBACK(5, a5)
CALLBACK(6, a5, a6)
CALLBACK(7, a5, a6, a7)
CALLBACK(8, a5, a6, a7, a8)
CALLBACK(9, a5, a6, a7, a8, a9)
CALLBACK(10, a5, a6, a7, a8, a9, a10)
CALLBACK(11, a5, a6, a7, a8, a9, a10, a11)
CALLBACK(12, a5, a6, a7, a8, a9, a10, a11, a12)
/* NOLINTEND(readability-function-size) */

static void *function_for(const struct sp_tracepoint_callback *callback)
{
	static void *const functions[SP_TRACEPOINT_ARGUMENTS + 1] = {
		[0 ... 5] = take_5, take_6, take_7, take_8, take_9, take_10, take_11, take_12,
	};

	return functions[callback->point->argument_count];
}

int sp_tracepoint_attach(struct tracepoint *tracepoint, struct sp_tracepoint_callback *callback)
{
	return tracepoint_probe_register(tracepoint, function_for(callback), callback);
}

void sp_tracepoint_detach(struct tracepoint *tracepoint, struct sp_tracepoint_callback *callback)
{
	tracepoint_probe_unregister(tracepoint, function_for(callback), callback);
}

#elif defined(SP_HAVE_TRACEPOINT_PROBESTUB) && defined(CONFIG_KPROBES)
/*
 * With CFI the kernel crashes on a callback whose type is not exactly the tracepoint's. But each
 * tracepoint has an empty function of that type, its probestub. That is registered as the callback,
 * and a kprobe on it reads the arguments, as the kernel's own tracepoint probe events do.
 */
static u64 argument_at(struct pt_regs *regs, unsigned int index)
{
	const unsigned long *on_stack = (const unsigned long *)sp_stack_arguments(regs, false);

	return index < SP_REGISTER_ARGUMENTS ? regs_get_kernel_argument(regs, index)
					     : on_stack[index - SP_REGISTER_ARGUMENTS];
}

static int on_probestub(struct kprobe *kprobe, struct pt_regs *regs)
{
	const struct sp_tracepoint_callback *callback =
		container_of(kprobe, struct sp_tracepoint_callback, kprobe);
	u64 arguments[SP_TRACEPOINT_ARGUMENTS];
	struct sp_event event = {
		.regs = regs,
		.address = (unsigned long)kprobe->addr,
		.displaced = &kprobe->opcode,
		.arguments = arguments,
		.argument_count = callback->point->argument_count,
		.flags = SP_EVENT_AT_ENTRY,
	};

	/* The stub is called once for each user of the tracepoint, with that user's data. */
	if (regs_get_kernel_argument(regs, 0) != (unsigned long)callback)
		return 0;
	for (u32 i = 0; i < event.argument_count; i++)
		arguments[i] = argument_at(regs, i + 1);
	sp_fire(&callback->point->probe, &event);
	return 0;
}
NOKPROBE_SYMBOL(on_probestub);

#ifdef CONFIG_KPROBES_ON_FTRACE
/*
 * On an ftrace site a kprobe's handler can be interrupted, and the kernel then drops the
 * interrupt's kprobe hits. So the kprobe stays disabled there, and ftrace calls us directly.
 */
static notrace void on_call(unsigned long address __always_unused,
			    unsigned long caller __always_unused, struct ftrace_ops *ftrace,
			    struct ftrace_regs *saved)
{
	struct sp_tracepoint_callback *callback =
		container_of(ftrace, struct sp_tracepoint_callback, ftrace);
	struct pt_regs *regs = ftrace_get_regs(saved);

	if (regs)
		on_probestub(&callback->kprobe, regs);
}

static bool hook_by_ftrace(struct sp_tracepoint_callback *callback)
{
	struct ftrace_ops *ftrace = &callback->ftrace;

	*ftrace = (struct ftrace_ops){ .func = on_call, .flags = FTRACE_OPS_FL_SAVE_REGS };
	if (kprobe_ftrace(&callback->kprobe) &&
	    !ftrace_set_filter_ip(ftrace, (unsigned long)callback->kprobe.addr, 0, 1) &&
	    !register_ftrace_function(ftrace))
		return true;
	ftrace_free_filter(ftrace);
	ftrace->func = NULL;
	return false;
}

static void unhook_from_ftrace(struct sp_tracepoint_callback *callback)
{
	if (!callback->ftrace.func)
		return;
	unregister_ftrace_function(&callback->ftrace);
	ftrace_free_filter(&callback->ftrace);
}
#else
static bool hook_by_ftrace(struct sp_tracepoint_callback *callback)
{
	return false;
}

static void unhook_from_ftrace(struct sp_tracepoint_callback *callback)
{
}
#endif

static void remove_kprobe(struct sp_tracepoint_callback *callback)
{
	struct kprobe *kprobe = &callback->kprobe;

	unhook_from_ftrace(callback);
	sp_unregister_kprobes(&kprobe, 1);
	sp_count_skipped(SP_SKIP_NESTED, kprobe->nmissed);
}

int sp_tracepoint_attach(struct tracepoint *tracepoint, struct sp_tracepoint_callback *callback)
{
	int error;

	callback->kprobe = (struct kprobe){ .addr = tracepoint->probestub,
					    .pre_handler = on_probestub,
					    .flags = KPROBE_FLAG_DISABLED };
	error = register_kprobe(&callback->kprobe);
	if (error)
		return error;
	if (!hook_by_ftrace(callback))
		error = enable_kprobe(&callback->kprobe);
	if (!error)
		error = tracepoint_probe_register(tracepoint, tracepoint->probestub, callback);
	if (error)
		remove_kprobe(callback);
	return error;
}

void sp_tracepoint_detach(struct tracepoint *tracepoint, struct sp_tracepoint_callback *callback)
{
	tracepoint_probe_unregister(tracepoint, tracepoint->probestub, callback);
	remove_kprobe(callback);
}

#else
int sp_tracepoint_attach(struct tracepoint *tracepoint, struct sp_tracepoint_callback *callback)
{
	return -EOPNOTSUPP;
}

void sp_tracepoint_detach(struct tracepoint *tracepoint, struct sp_tracepoint_callback *callback)
{
}
#endif
