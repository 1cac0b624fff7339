// SPDX-License-Identifier: GPL-2.0-or-later
/* Gives the walker a task's registers, memory and mappings, and hides the effects of uprobes. */
#include <linux/uaccess.h>
#include <linux/uprobes.h>

#include "direct_walk.h"
#include "script_walk.h"
#include "table_wait.h"
#include "../arch/stacks.h"
#include "../targets.h"

static struct sp_user_walk *user_walk_of(struct sp_unwind_walk *walk)
{
	return container_of(walk, struct sp_user_walk, walk);
}

bool sp_unwind_host_read(struct sp_unwind_walk *walk, void *to, sp_u64 address, sp_u32 size)
{
	const struct sp_user_walk *user = user_walk_of(walk);

	if (unlikely(user->other))
		return user->other->read(user->other->page_table, to, address, size);
	return sp_read_user(user->c, to, address, size);
}

static noinline enum sp_unwind_end enter_generated_code(struct sp_user_walk *user)
{
	const struct sp_mapping *found = &user->found;

	user->walk.mapping = (struct sp_unwind_mapping){ found->start, found->end, found->start };
	if (!user->has_generated_code)
		sp_note_generated_code(user);
	user->has_generated_code = true;
	return SP_UNWIND_CONTINUES;
}

static noinline enum sp_unwind_end enter_interpreter(struct sp_user_walk *user)
{
	struct sp_unwind_mapping *mapping = &user->walk.mapping;

	if (mapping->table) {
		sp_note_interpreter(user, &user->found);
		mapping->may_be_kept = sp_keep_interpreter(user, &user->found);
	}
	return SP_UNWIND_CONTINUES;
}

enum sp_unwind_end sp_unwind_host_mapping(struct sp_unwind_walk *walk, sp_u64 address)
{
	struct sp_user_walk *user = user_walk_of(walk);
	enum sp_unwind_end end = sp_find_mapping_in(user->c, &user->space, address, &user->found);
	const struct sp_object *object = user->found.object;

	if (end != SP_UNWIND_CONTINUES)
		return end;
	if (unlikely(!object))
		return enter_generated_code(user);
	walk->mapping.start = user->found.start;
	walk->mapping.end = user->found.end;
	walk->mapping.offset = user->found.offset;
	walk->mapping.table = sp_object_table(object, SP_TABLE_UNWIND);
	walk->mapping.table_id = object->table_numbers[SP_TABLE_UNWIND];
	walk->mapping.object = object->number;
	walk->mapping.may_be_kept = walk->mapping.table;
	if (unlikely(READ_ONCE(object->tables[SP_TABLE_INTERPRETER])))
		return enter_interpreter(user);
	return SP_UNWIND_CONTINUES;
}

/* A probed instruction is single-stepped out of line. Maps an address there to the original. */
static u64 undo_step_out_of_line(u64 address)
{
	const struct uprobe_task *task = current->utask;
	u64 progress = address - task->xol_vaddr;

	/* An instruction may fill its slot, and the pc is then just past that when it has run. */
	return task->xol_vaddr && progress <= UPROBE_XOL_SLOT_BYTES ? task->vaddr + progress
								    : address;
}

sp_u64 sp_unwind_host_return_address(struct sp_unwind_walk *walk, sp_u64 address, sp_u64 slot)
{
	if (user_walk_of(walk)->other || !current->utask)
		return address;
	/* The uretprobe trampoline is at the start of a page. */
	if (PAGE_ALIGNED(address))
		return sp_replaced_return_address(slot) ?: address;
	return undo_step_out_of_line(address);
}

static noinline void leave_trampolines(struct sp_user_walk *user)
{
	struct sp_unwind_walk *walk = &user->walk;
	u64 *pc = &walk->registers[sp_unwind_architectures[walk->machine].pc];

	sp_leave_nop_trampoline(user->c, walk);
	if (current->utask) {
		*pc = undo_step_out_of_line(*pc);
		sp_leave_return_trampoline(user->c, walk);
	}
}

static noinline void override_start(struct sp_user_walk *user,
				    const struct sp_start_override *override)
{
	struct sp_unwind_walk *walk = &user->walk;
	const struct sp_unwind_architecture *architecture = &sp_unwind_architectures[walk->machine];

	walk->registers[architecture->pc] = override->pc;
	walk->registers[architecture->sp] = override->sp;
	walk->registers[architecture->fp] = override->fp;
	user->is_native_only = true;
	walk->first_flags = SP_FRAME_EXACT;
}

static __always_inline void set_start(struct sp_user_walk *user, struct pt_regs *regs,
				      const struct sp_start_override *override)
{
	const struct sp_event *event = sp_event_of(user->c);

	sp_load_registers(&user->walk, regs);
	user->walk.first_flags = event->regs == regs && event->function ? 0 : SP_FRAME_EXACT;
	if (override)
		override_start(user, override);
	/* In a uprobe's own handler, the kernel presents the registers of the probed instruction.
	 */
	else if (event->regs != regs || !in_task() || sp_is_in_system_call(regs))
		leave_trampolines(user);
}

static void set_corrected_start(struct sp_user_walk *user, struct pt_regs *regs,
				struct sp_trap_correction correction)
{
	struct sp_unwind_walk *walk = &user->walk;

	set_start(user, regs, NULL);
	walk->registers[sp_unwind_architectures[walk->machine].pc] += correction.pc;
	walk->registers[sp_unwind_architectures[walk->machine].sp] += correction.sp;
}

void sp_rewind_user_walk(struct sp_user_walk *user)
{
	struct pt_regs *regs = user->other ? &user->other->regs : sp_user_registers(user->c);

	if (user->other)
		sp_load_registers(&user->walk, regs);
	else if (user->is_corrected)
		set_corrected_start(user, regs, sp_trap_correction(user->c, regs));
	else
		set_start(user, regs, NULL);
}

static inline enum sp_unwind_end walk_native_frames(struct sp_user_walk *user)
{
	if (unlikely(user->kept_interpreter.object))
		sp_expect_kept_interpreter(user);
	return sp_unwind(&user->walk);
}

/* The correction is a guess, so its walk is kept only if it gets further than the first did. */
static noinline enum sp_unwind_end retry_within_trap(struct sp_user_walk *user,
						     struct pt_regs *regs, enum sp_unwind_end end)
{
	const struct sp_trap_correction correction = sp_trap_correction(user->c, regs);
	struct sp_unwind_walk *walk = &user->walk;
	const u32 first_depth = walk->depth;

	if (!correction.pc && !correction.sp)
		return end;
	set_corrected_start(user, regs, correction);
	end = walk_native_frames(user);
	user->is_corrected = end == SP_UNWIND_COMPLETE || walk->depth > first_depth;
	if (user->is_corrected)
		return end;
	set_start(user, regs, NULL);
	return walk_native_frames(user);
}

/* A return probe's stack starts at the function, as at its entry. */
static u32 add_returning_function(struct sp_user_walk *user, u64 function,
				  const struct sp_frame_buffer *buffer)
{
	const struct sp_unwind_mapping *mapping = &user->walk.mapping;

	if (buffer->capacity < 2 ||
	    sp_unwind_host_mapping(&user->walk, function) != SP_UNWIND_CONTINUES)
		return 0;
	buffer->addresses[0] = function;
	buffer->frames[0] = (struct sp_unwind_frame){ function - mapping->start + mapping->offset,
						      mapping->object, SP_FRAME_EXACT };
	return 1;
}

/* The same address in two processes' generated code is not the same frame, so each is an object. */
static noinline void assign_generated_frames(const struct sp_user_walk *user,
					     struct sp_unwind_frame *frames, u32 depth)
{
	const struct sp_object *object = NULL;

	for (u32 i = 0; i < depth; i++) {
		if (frames[i].object || frames[i].flags & SP_FRAME_SCRIPT)
			continue;
		object = object ?: sp_object_of_generated_code(user->space.id, user->space.process);
		frames[i].object = object->number;
	}
	if (object && user->c->may_sleep)
		sp_wait_for_tables(object);
}

static __always_inline void begin_walk(struct sp_context *c, struct sp_user_walk *user,
				       struct sp_other_task *other)
{
	const u64 last_id = user->space.id;
	const u32 last_version = user->space_version;

	user->c = c;
	user->other = other;
	user->space = other ? other->space : sp_current_address_space();
	user->space_version = sp_vma_cache_version(user->space.id);
	if (user->space.id != last_id || user->space_version != last_version || !last_version) {
		sp_unwind_forget_mappings(&user->walk);
		user->kept_interpreter.object = NULL;
	}
	user->reads_directly = !other && sp_is_address_space_loaded();
	if (IS_ENABLED(CONFIG_X86_64))
		user->walk.walk_x86_64_directly =
			user->reads_directly ? sp_walk_x86_64_directly : NULL;
	user->has_generated_code = user->is_native_only = user->is_corrected = false;
	user->distrusts_frame_pointer = false;
}

/* The walker fills the buffer from index `first` on. */
static inline void set_buffer(struct sp_unwind_walk *walk, const struct sp_frame_buffer *buffer,
			      u32 first)
{
	walk->frames = buffer->frames + first;
	walk->addresses = buffer->addresses + first;
	walk->capacity = buffer->capacity - first;
}

static bool may_lack_callers(const struct sp_user_walk *user)
{
	for (u32 i = 0; user->distrusts_frame_pointer && i < user->walk.depth; i++)
		if (!user->walk.frames[i].object)
			return true;
	return false;
}

static noinline void complete_frames(struct sp_user_walk *user,
				     const struct sp_frame_buffer *buffer, struct sp_stack *stack)
{
	sp_rewalk_generated_code(user, stack);
	/* The walker knows only that there was no table. The object knows why. */
	if (stack->end == SP_UNWIND_NO_TABLE && stack->depth)
		stack->end = sp_object_end(sp_object(stack->frames[stack->depth - 1].object))
				     ?: SP_UNWIND_NO_TABLE;
	if (stack->end == SP_UNWIND_COMPLETE && may_lack_callers(user))
		stack->end = SP_STACK_UNVERIFIED;
	/* This may walk the native frames again, so they are changed only afterwards. */
	sp_walk_scripts(user, stack->end);
	if (user->scripts)
		sp_merge_script_frames(user, stack);
	if (user->has_generated_code)
		assign_generated_frames(user, buffer->frames, stack->depth);
}

static inline void finish_walk(struct sp_user_walk *user, const struct sp_frame_buffer *buffer,
			       struct sp_stack *stack)
{
	if (unlikely(user->kept_interpreter.object))
		sp_note_kept_interpreter(user);
	if (stack->end != SP_UNWIND_COMPLETE || user->has_generated_code || user->scripts)
		complete_frames(user, buffer, stack);
	else if (user->space_version && !user->walk.has_flagged_callers)
		stack->mappings = user->space.id << 32 | user->space_version;
}

void sp_walk_other_user_stack(struct sp_context *c, struct sp_user_walk *user,
			      struct sp_other_task *other, const struct sp_frame_buffer *buffer,
			      struct sp_stack *stack)
{
	struct sp_unwind_walk *walk = &user->walk;
	enum sp_unwind_end end;

	begin_walk(c, user, other);
	set_buffer(walk, buffer, 0);
	sp_load_registers(walk, &other->regs);
	walk->first_flags = SP_FRAME_EXACT;
	end = walk_native_frames(user);
	*stack = (struct sp_stack){ buffer->frames, buffer->addresses, walk->depth, end };
	finish_walk(user, buffer, stack);
}

void sp_walk_user_stack(struct sp_context *c, struct sp_user_walk *user,
			const struct sp_start_override *override,
			const struct sp_frame_buffer *buffer, struct sp_stack *stack)
{
	const struct sp_event *event = sp_event_of(c);
	struct pt_regs *regs = sp_user_registers(c);
	struct sp_unwind_walk *walk = &user->walk;
	u32 first = 0;

	*stack = (struct sp_stack){ buffer->frames, buffer->addresses, 0, SP_UNWIND_COMPLETE };
	/* Until its exec, the -c child runs staprun's code, which is no part of the command. */
	if (!regs || sp_is_stopped_target(current))
		return;
	begin_walk(c, user, NULL);
	if (event->function && event->regs == regs && !override)
		first = add_returning_function(user, event->function, buffer);
	set_buffer(walk, buffer, first);
	set_start(user, regs, override);
	stack->end = walk_native_frames(user);
	if (unlikely(stack->end != SP_UNWIND_COMPLETE) && !override)
		stack->end = retry_within_trap(user, regs, stack->end);
	stack->depth = first + walk->depth;
	finish_walk(user, buffer, stack);
}
