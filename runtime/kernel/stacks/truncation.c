// SPDX-License-Identifier: GPL-2.0-or-later
/* Counts truncated stacks, and explains them at exit. */
#include <linux/stringify.h>

#include "truncation.h"

static const struct end {
	const char *name, *cause, *remedy;
} ends[SP_STACK_ENDS] = {
	[SP_UNWIND_COMPLETE] = { "root" },
	[SP_STACK_LIMITED] = { "as-requested" },
	[SP_UNWIND_TOO_DEEP] = { "too-deep", "there were more frames than MAXBACKTRACE",
				 "raise it with -DMAXBACKTRACE=N; a stored backtrace holds up to " __stringify(
					 SP_MAX_STACK_DEPTH) },
	[SP_UNWIND_NO_TABLE] = { "tables-not-loaded", "an object's tables were still being loaded",
				 "name it with -d, or its process with -c or -x, to load them first" },
	[SP_UNWIND_NO_RULE] = { "no-unwind-data",
				"the code has neither unwind data nor a frame pointer",
				"build it with -fasynchronous-unwind-tables, add .cfi directives to assembly, or install its debug file" },
	[SP_UNWIND_UNREADABLE] = { "stack-not-resident", "the stack's memory could not be read",
				   "only a process probe in that task can page it in; keep the program out of swap" },
	[SP_UNWIND_BAD_ADDRESS] = { "bad-return-address", "a return address lay outside all code",
				    "check the unwind data of the last function shown, and for stack corruption" },
	[SP_UNWIND_BAD_FRAME] = { "bad-unwind-data", "the unwind data did not lead to a caller",
				  "check the unwind data of the last function shown, and for stack corruption" },
	[SP_UNWIND_MAPPINGS_BUSY] = { "mappings-locked",
				      "the process's mappings were not cached and could not be locked",
				      "name the process with -c or -x, so that they are known beforehand" },
	[SP_UNWIND_CANNOT_UNWIND] = { "cannot-unwind",
				      "the code's unwind table says \"cannot unwind\"",
				      "build it with -funwind-tables or -g, or install its debug file" },
	[SP_UNWIND_IN_PROLOGUE] = { "in-prologue",
				    "the code was interrupted where its unwind table is not valid",
				    "Arm's tables are exact only at calls; build it with -g, or install its debug file" },
	[SP_UNWIND_UNKNOWN_FRAME] = { "unknown-frame",
				      "the caller of a runtime's generated code could not be found",
				      "a few samples come while a frame is half built; the rest of a virtual thread's stack may be in the heap" },
	[SP_STACK_UNVERIFIED] = { "callers-unverified",
				  "a JVM's generated code was walked by the frame pointer, which may skip callers",
				  "use a JVM that the manual's page on interpreters lists, or run it with -XX:+PreserveFramePointer so that few are skipped" },
	[SP_STACK_NOT_EMBEDDED] = { "tables-not-embedded",
				    "an object's tables are not in the module",
				    "name it with -d, or run without --no-on-demand" },
	[SP_STACK_OVER_BUDGET] = { "table-memory-full",
				   "an object's tables did not fit the memory for tables",
				   "raise -DMAXTABLEMEMORY, which is in kilobytes" },
	[SP_STACK_UNUSABLE_FILE] = { "unusable-object", "no tables could be made for an object",
				     "run with -v to see why" },
	[SP_STACK_IN_GUEST] = { "virtual-machine-guest", "the CPU was running a virtual machine",
				"trace inside the guest to see its stacks" },
	[SP_STACK_KERNEL_LOST] = { "kernel-unwinder-stopped",
				   "the kernel's unwinder has no data for the code",
				   "entry code, trampolines and BPF programs have none; filter by backtrace_end_reason()" },
	[SP_STACK_TASK_RUNNING] = { "task-running", "the task was running on another CPU",
				    "take its stack while it sleeps, or sample it with timer.profile" },
	[SP_STACK_TOO_LONG] = { "string-too-long", "their names did not fit a string",
				"raise -DMAXSTRINGLEN, or store the backtrace and use print_ustack() or print_stack()" },
};

static struct {
	atomic64_t count;
	u32 object; /* the latest */
} truncations[SP_STACK_ENDS];

const char *sp_end_name(u32 end)
{
	return ends[end].name;
}

void sp_count_truncation(u32 end, u32 object)
{
	atomic64_inc(&truncations[end].count);
	if (object)
		WRITE_ONCE(truncations[end].object, object);
}

void sp_truncation_mark_objects(void)
{
	u32 end;

	for (end = 0; end < SP_STACK_ENDS; end++)
		sp_object_mark(sp_object(READ_ONCE(truncations[end].object)));
}

void sp_truncation_report(void)
{
	u32 end;

	for (end = 0; end < SP_STACK_ENDS; end++) {
		s64 count = atomic64_read(&truncations[end].count);
		const struct sp_object *object = sp_object(truncations[end].object);
		const char *where = object->key.kind == SP_OBJECT_GENERATED
					    ? "generated code"
					    : sp_object_path(object);

		if (count)
			sp_report_warning("%lld %s truncated because %s%s%s [%s]\n  hint: %s",
					  count, count == 1 ? "backtrace was" : "backtraces were",
					  ends[end].cause, *where ? ", last in " : "", where,
					  ends[end].name, ends[end].remedy);
	}
}
