// SPDX-License-Identifier: GPL-2.0-or-later
/* Frames from strings and from bare addresses, and the accessors of a backtrace. */
#include <linux/ctype.h>
#include <linux/kernel.h>

#include "truncation.h"
#include "unloaded_modules.h"
#include "mappings.h"
#include "task_regs.h"

/* What finding and naming a frame may cost, for sp_pace(). */
#define FRAME_STEPS 128

static bool find_mapping_of_any_process(struct sp_context *c, u64 address,
					struct sp_mapping *mapping, bool *is_current)
{
	const pid_t likely_pids[] = { READ_ONCE(sp_last_formatted_pid),
				      pid_nr(sp_target_process()) };

	*is_current =
		sp_user_registers(c) && sp_find_mapping(c, address, mapping) == SP_UNWIND_CONTINUES;
	return *is_current || sp_vma_cache_find_in_any(address, likely_pids, mapping);
}

struct sp_frame sp_frame_of_address(struct sp_context *c, u64 address)
{
	struct sp_frame frame = { address, { .offset = address, .flags = SP_FRAME_EXACT } };
	struct sp_mapping mapping;
	bool is_current;

	sp_pace(c, FRAME_STEPS);
	if (address >= TASK_SIZE_MAX) {
		frame.location.flags |= SP_FRAME_KERNEL | sp_address_generation(address)
								  << SP_FRAME_GENERATION_SHIFT;
	} else if (find_mapping_of_any_process(c, address, &mapping, &is_current)) {
		if (mapping.object) {
			frame.location.object = mapping.object->number;
			frame.location.offset = address - mapping.start + mapping.offset;
		} else if (is_current) {
			frame.location.object = sp_object_of_generated_code(
							sp_address_space_id(&current->mm->context),
							task_tgid(current))
							->number;
		}
	}
	return frame;
}

struct sp_frame_reader sp_read_frames(sp_string string)
{
	if (string.stack)
		return (struct sp_frame_reader){ .stack = sp_backtrace_stack(string.backtrace) };
	return (struct sp_frame_reader){ .stack.end = SP_UNWIND_COMPLETE, .text = string };
}

static bool parse_address(const char *word, u32 length, u64 *address)
{
	u32 i = length > 2 && word[0] == '0' && tolower(word[1]) == 'x' ? 2 : 0;

	if (length == i || length - i > 2 * sizeof(*address))
		return false;
	for (*address = 0; i < length; i++) {
		if (!isxdigit(word[i]))
			return false;
		*address = *address << 4 | hex_to_bin(word[i]);
	}
	return true;
}

/* Words that are not hexadecimal numbers are skipped. */
static bool next_address(sp_string *text, u64 *address)
{
	while (text->length) {
		const char *word = text->bytes;
		u32 length = 0, taken;

		while (length < text->length && !isspace(word[length]))
			length++;
		taken = min(length + 1, text->length);
		*text = SP_BYTES(word + taken, text->length - taken);
		if (parse_address(word, length, address))
			return true;
	}
	return false;
}

bool sp_next_frame(struct sp_context *c, struct sp_frame_reader *reader, struct sp_frame *frame)
{
	u64 address;

	if (reader->stack.depth) {
		sp_pace(c, FRAME_STEPS);
		reader->stack.depth--;
		*frame = (struct sp_frame){ *reader->stack.addresses++, *reader->stack.frames++ };
		return true;
	}
	if (!next_address(&reader->text, &address))
		return false;
	*frame = sp_frame_of_address(c, address);
	return true;
}

sp_long sp_backtrace_depth(struct sp_context *c, sp_string backtrace)
{
	sp_long depth = 0;
	u64 address;

	if (backtrace.stack)
		return backtrace.backtrace->frames->depth;
	while (next_address(&backtrace, &address))
		depth++;
	return depth;
}

bool sp_frame_at(struct sp_context *c, sp_string string, sp_long level, struct sp_frame *frame)
{
	sp_long depth = sp_backtrace_depth(c, string);
	u64 address = 0;

	if (level < 0 || level >= depth) {
		sp_fail(c, "no frame at level %lld: the backtrace has %lld", level, depth);
		return false;
	}
	if (string.stack) {
		*frame = (struct sp_frame){ string.backtrace->addresses[level],
					    string.backtrace->frames->frames[level] };
		return true;
	}
	while (level-- >= 0)
		next_address(&string, &address);
	*frame = sp_frame_of_address(c, address);
	return true;
}

sp_long sp_backtrace_addr(struct sp_context *c, sp_string backtrace, sp_long level)
{
	struct sp_frame frame;

	return sp_frame_at(c, backtrace, level, &frame) ? frame.address : 0;
}

sp_long sp_backtrace_pid(struct sp_context *c, sp_string backtrace)
{
	return backtrace.stack ? backtrace.backtrace->origin.pid : 0;
}

sp_string sp_backtrace_execname(struct sp_context *c, sp_string backtrace)
{
	const char *name;

	if (!backtrace.stack)
		return SP_EMPTY;
	name = backtrace.backtrace->origin.name;
	return SP_BYTES(name, strnlen(name, min_t(u32, SP_TASK_NAME_SIZE, c->string_capacity)));
}

sp_string sp_backtrace_end_reason(struct sp_context *c, sp_string backtrace)
{
	const char *name;

	if (!backtrace.stack)
		return SP_EMPTY;
	name = sp_end_name(backtrace.backtrace->frames->end);
	return SP_BYTES(name, strnlen(name, c->string_capacity));
}
