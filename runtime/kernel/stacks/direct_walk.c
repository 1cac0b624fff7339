// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Walks simple frames by loading the current task's stack directly. A frame needs a word or two,
 * which costs far less than copying the stack.
 */
#include <linux/nospec.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>

#include "direct_walk.h"
#include "../arch/cpu.h"
#include "../../core/unwind/simple_frames.h"

bool sp_can_copy_from_stack(void)
{
	const void __user *stack = (const void __user *)user_stack_pointer(task_pt_regs(current));
	char byte;

	return !sp_copy_from_user_atomic(&byte, stack, 1);
}

/* Any user range will do, as load_stack_word() checks each address. */
static __always_inline bool begin_stack_access(void)
{
	return user_read_access_begin((const void __user *)PAGE_SIZE, sizeof(u64));
}

static __always_inline void end_stack_access(void)
{
	user_read_access_end();
}

/* The task chooses the address, so each is checked, and against speculation too. */
static __always_inline bool load_stack_word(struct sp_unwind_walk *walk, sp_u64 address,
					    sp_u32 word_size, sp_u64 *value)
{
	unsigned long limit = TASK_SIZE_MAX, mask;

	/* If it is a constant, x86's helper would compare with an immediate that is too wide. */
	OPTIMIZER_HIDE_VAR(limit);
	mask = array_index_mask_nospec(address, limit);
	/* Outside user space, this loads from address 0 and fails. */
	unsafe_get_user(*value, (const u64 __user *)(address & mask), fault);
	return true;
fault:
	return false;
}

enum sp_unwind_end sp_walk_x86_64_directly(struct sp_unwind_walk *walk)
{
	enum sp_unwind_end end;

	pagefault_disable();
	end = walk_simple_frames(walk, SP_SIMPLE_X86_64);
	pagefault_enable();
	return end;
}
