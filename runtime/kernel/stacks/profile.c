// SPDX-License-Identifier: GPL-2.0-or-later
/* Sends arrays to staprun as profiles. Only handlers that stap generates call this. */
#include <linux/hash.h>
#include <linux/log2.h>

#include "interpreters.h"
#include "truncation.h"
#include "unloaded_modules.h"
#include "formats/profile_protocol.h"

#define BATCH_SIZE 128

/* A frame is described once, and then sent as its slot number. staprun mirrors this cache. */
static struct sp_unwind_frame slots[SP_PROFILE_SLOTS];

static void send(struct sp_context *c, u32 type, const void *bytes, size_t size)
{
	size = min_t(size_t, size, SP_RECORD_MAX);
	memcpy(sp_stage_record(c, type, size), size ? bytes : "", size);
}

static noinline void describe(struct sp_context *c, u32 slot, const struct sp_frame *frame)
{
	bool is_kernel = sp_frame_kind(frame) == SP_KIND_KERNEL;
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_named_frame name = { 0 };
	struct sp_profile_slot *record;
	size_t function_size, module_size;

	if (is_kernel)
		sp_name_kernel_frame(frame, buffer, &name);
	if (!name.function)
		name.function = name.object = "";
	function_size = strlen(name.function) + 1;
	module_size = strlen(name.object) + 1;
	record = sp_stage_record(c, SP_RECORD_PROFILE_SLOT,
				 sizeof(*record) + function_size + module_size);
	*record = (struct sp_profile_slot){
		.frame = { frame->address, frame->location.offset, frame->location.object,
			   sp_printed_flags(frame) },
		.slot = slot,
		.is_kernel = is_kernel,
	};
	memcpy(record->names, name.function, function_size);
	memcpy(record->names + function_size, name.object, module_size);
	slots[slot] = frame->location;
}

static noinline void describe_script(struct sp_context *c, u32 slot,
				     const struct sp_unwind_frame *frame)
{
	struct sp_named_frame named;

	sp_name_script_frame(frame, 0, &named);
	sp_send_script_frame(c, SP_RECORD_PROFILE_SCRIPT_SLOT, &named, slot);
	slots[slot] = *frame;
}

static void send_stack(struct sp_context *c, struct sp_stack stack)
{
	const char *reason = sp_is_truncated(stack.end) ? sp_end_name(stack.end) : "";
	u16 batch[BATCH_SIZE];
	u32 count = 0, i;

	for (i = 0; i < stack.depth; i++) {
		const struct sp_unwind_frame *location = &stack.frames[i];
		u32 slot = hash_64(location->offset ^ (u64)location->object << 40,
				   ilog2(SP_PROFILE_SLOTS));
		bool is_new = slots[slot].offset != location->offset ||
			      slots[slot].object != location->object ||
			      slots[slot].flags != location->flags;

		/* Send the batch before reusing a slot, since the batch may refer to its old frame.
		 */
		if (count == BATCH_SIZE || (is_new && count)) {
			send(c, SP_RECORD_PROFILE_FRAMES, batch, count * sizeof(*batch));
			count = 0;
		}
		if (is_new && (location->flags & SP_FRAME_SCRIPT))
			describe_script(c, slot, location);
		else if (is_new)
			describe(c, slot, &(struct sp_frame){ stack.addresses[i], *location });
		batch[count++] = slot;
	}
	send(c, SP_RECORD_PROFILE_FRAMES, batch, count * sizeof(*batch));
	send(c, SP_RECORD_PROFILE_STACK, reason, strlen(reason));
}

void sp_profile_array(struct sp_context *c, sp_string name)
{
	/* Since the last array, a script frame may have been freed and its address reused. */
	for (u32 i = 0; i < SP_PROFILE_SLOTS; i++)
		if (slots[i].flags & SP_FRAME_SCRIPT)
			slots[i] = (struct sp_unwind_frame){};
	send(c, SP_RECORD_PROFILE_ARRAY, name.bytes, name.length);
}

void sp_profile_key(struct sp_context *c, sp_string key)
{
	if (key.stack)
		send_stack(c, sp_backtrace_stack(key.backtrace));
	else
		send(c, SP_RECORD_PROFILE_TEXT, key.bytes, key.length);
}

void sp_profile_value(struct sp_context *c, sp_long value, sp_long count)
{
	const struct sp_profile_value record = { value, count };

	send(c, SP_RECORD_PROFILE_VALUE, &record, sizeof(record));
}

void sp_profile_done(struct sp_context *c)
{
	send(c, SP_RECORD_PROFILE_DONE, NULL, 0);
}
