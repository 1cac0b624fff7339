// SPDX-License-Identifier: GPL-2.0-or-later
/* The functions that return names, from the symbol and line tables that staprun has uploaded. */
#include "capture.h"
#include "cuts.h"
#include "departures.h"
#include "functions.h"
#include "mappings.h"
#include "../../core/line_table.h"
#include "../../core/unwind/symbols.h"

static bool look_up(const struct sp_symbol_table *table, u64 offset, const struct sp_frame *frame,
		    struct sp_name *name)
{
	const struct sp_symbol *symbol = table ? sp_symbol_table_find(table, offset) : NULL;

	if (!symbol)
		return false;
	name->function = sp_symbol_name(table, symbol);
	name->offset =
		offset - symbol->start + (frame->place.offset - sp_frame_lookup_offset(frame));
	name->size = symbol->size;
	return true;
}

static void name_generated_frame(const struct sp_object *object, const struct sp_frame *frame,
				 struct sp_name *name)
{
	/* Pairs with bind_generated_code(). */
	const struct sp_generated_names *names = smp_load_acquire(&object->names);

	if (names && look_up(names->table,
			     sp_offset_in_windows(&names->windows, sp_frame_lookup_offset(frame)),
			     frame, name))
		name->object = sp_object_path(object);
	else
		sp_object_lacks_name(object);
}

static void name_user_frame(const struct sp_frame *frame, struct sp_name *name)
{
	const struct sp_object *object = sp_object(frame->place.object);

	*name = (struct sp_name){ .address = frame->address, .offset = frame->place.offset };
	if (object->identity.kind == SP_OBJECT_GENERATED) {
		name_generated_frame(object, frame, name);
	} else if (frame->place.object) {
		name->object = sp_object_path(object);
		look_up(sp_object_table(object, SP_TABLE_SYMBOLS), sp_frame_lookup_offset(frame),
			frame, name);
	}
}

static void name_frame(const struct sp_frame *frame, char buffer[KSYM_SYMBOL_LEN],
		       struct sp_name *name)
{
	if (frame->place.flags & SP_FRAME_KERNEL)
		sp_name_kernel_frame(frame, buffer, name);
	else
		name_user_frame(frame, name);
}

static sp_string function_of(struct sp_context *c, const struct sp_frame *frame)
{
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_name name;

	name_frame(frame, buffer, &name);
	return sp_name_as_function(c, &name);
}

/* Adds whole lines to the text. False if one does not fit; *kept is where a marker would. */
static bool add_lines(struct sp_context *c, struct sp_frame_reader *reader, char *text, u32 *length,
		      u32 *kept)
{
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_frame frame;
	struct sp_name name;

	while (sp_next_frame(c, reader, &frame)) {
		u32 room = c->string_capacity - *length;
		size_t size;

		name_frame(&frame, buffer, &name);
		size = sp_name_as_line(&name, text + *length, room + 1);
		if (size > room)
			return false;
		*length += size;
		if (*length + SP_CUT_MARKER_SIZE <= c->string_capacity)
			*kept = *length;
	}
	return true;
}

static sp_string spell_frames(struct sp_context *c, struct sp_frame_reader reader)
{
	char *text = sp_scratch(c, c->string_capacity + 1);
	u32 end = reader.stack.end, length = 0, kept = 0;

	if (!text)
		return SP_EMPTY;
	if (!add_lines(c, &reader, text, &length, &kept) || (sp_is_cut(end) && kept != length)) {
		end = SP_STACK_TOO_LONG;
		sp_count_cut(end, 0);
	}
	if (sp_is_cut(end))
		length = kept + scnprintf(text + kept, c->string_capacity + 1 - kept, SP_CUT_MARKER,
					  sp_end_name(end));
	return SP_BYTES(text, length);
}

sp_string sp_sprint_stack(struct sp_context *c, sp_string backtrace)
{
	return spell_frames(c, sp_read_frames(backtrace));
}

sp_string sp_sprint_backtrace(struct sp_context *c)
{
	return spell_frames(c, (struct sp_frame_reader){ .stack = sp_kernel_stack(c) });
}

sp_string sp_sprint_ubacktrace(struct sp_context *c)
{
	return spell_frames(c, (struct sp_frame_reader){ .stack = sp_user_stack(c) });
}

sp_string sp_backtrace_symname(struct sp_context *c, sp_string backtrace, sp_long level)
{
	struct sp_frame frame;

	return sp_frame_at(c, backtrace, level, &frame) ? function_of(c, &frame) : SP_EMPTY;
}

void sp_prepare_user_names(struct sp_context *c)
{
	struct sp_mapping mapping;
	u64 address = sp_uaddr(c);

	if (address)
		sp_find_mapping(c, address, &mapping);
}

sp_string sp_usymname(struct sp_context *c, sp_long address)
{
	struct sp_frame frame = sp_frame_of_address(c, address);

	return function_of(c, &frame);
}

sp_string sp_usymdata(struct sp_context *c, sp_long address)
{
	struct sp_frame frame = sp_frame_of_address(c, address);
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_name name;

	name_frame(&frame, buffer, &name);
	return sp_name_as_data(c, &name);
}

sp_string sp_umodname(struct sp_context *c, sp_long address)
{
	struct sp_frame frame = sp_frame_of_address(c, address);
	struct sp_name name;

	name_user_frame(&frame, &name);
	if (name.object)
		return sp_name_printf(c, "%s", name.object);
	sp_fail(c, "umodname: 0x%llx is in no program or library", address);
	return SP_EMPTY;
}

sp_string sp_probefunc(struct sp_context *c)
{
	const struct sp_event *event = sp_event_of(c);
	bool has_place =
		event->regs && (!user_mode(event->regs) || sp_event_is_in_user_mode(event));
	struct sp_frame frame;

	if (!has_place)
		return sp_name_printf(c, "%s", c->probe->function ?: "");
	frame = sp_frame_of_address(c, sp_addr(c));
	return function_of(c, &frame);
}

sp_string sp_caller(struct sp_context *c)
{
	struct sp_stack stack = sp_probed_stack(c, 2);
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_frame frame;
	struct sp_name name;

	if (stack.depth < 2)
		return sp_name_printf(c, "unknown 0x0");
	frame = (struct sp_frame){ stack.addresses[1], stack.frames[1] };
	name_frame(&frame, buffer, &name);
	if (!name.function)
		return sp_name_printf(c, "0x%llx 0x%llx", frame.address, frame.address);
	return sp_name_printf(c, "%s 0x%llx", name.function, frame.address);
}

static const struct sp_line *find_line(struct sp_context *c, u64 address, const char **file)
{
	struct sp_frame frame = sp_frame_of_address(c, address);
	const struct sp_line_table *table =
		sp_object_table(sp_object(frame.place.object), SP_TABLE_LINES);
	const struct sp_line *row;

	if (frame.place.flags & SP_FRAME_KERNEL)
		frame.place.offset += SP_KERNEL_ANCHOR_OFFSET - (unsigned long)SP_KERNEL_ANCHOR;
	else if (!frame.place.object)
		return NULL;
	row = table ? sp_line_table_find(table, frame.place.offset) : NULL;
	if (row)
		*file = (const char *)table + row->file;
	return row;
}

sp_string sp_symfile(struct sp_context *c, sp_long address)
{
	const char *file;

	return find_line(c, address, &file) ? sp_name_printf(c, "%s", file)
					    : sp_name_printf(c, "0x%llx", address);
}

sp_string sp_symline(struct sp_context *c, sp_long address)
{
	const char *file;
	const struct sp_line *row = find_line(c, address, &file);

	return row ? sp_name_printf(c, "%u", row->line) : sp_name_printf(c, "0x%llx", address);
}

sp_string sp_symfileline(struct sp_context *c, sp_long address)
{
	const char *file;
	const struct sp_line *row = find_line(c, address, &file);

	return row ? sp_name_printf(c, "%s:%u", file, row->line)
		   : sp_name_printf(c, "0x%llx", address);
}
