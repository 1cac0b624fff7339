// SPDX-License-Identifier: GPL-2.0-or-later
/* The functions that return names, from the symbol and line tables that staprun has uploaded. */
#include "capture.h"
#include "interpreters.h"
#include "kernel_names.h"
#include "text.h"
#include "truncation.h"
#include "unloaded_modules.h"
#include "formats/line_table.h"

static void name_generated_frame(const struct sp_object *object, struct sp_named_frame *named)
{
	/* Pairs with bind_generated_code() in tables.c. */
	const struct sp_generated_names *names = smp_load_acquire(&object->names);

	if (names && sp_name_from_symbols(named, names->table,
					  sp_offset_in_windows(&names->windows, named->address)))
		named->object = sp_object_path(object);
	else
		sp_object_note_missing_name(object);
}

/* A kernel frame's names point into `buffer`. */
static void name_frame(const struct sp_frame *frame, char buffer[KSYM_SYMBOL_LEN],
		       struct sp_named_frame *named)
{
	const struct sp_object *object = sp_object(frame->location.object);

	*named = (struct sp_named_frame){
		.kind = sp_frame_kind(frame),
		.address = frame->address,
		.offset = frame->location.offset,
		.is_exact = sp_frame_is_exact(frame),
		.is_guessed = sp_frame_is_guessed(frame),
	};
	switch (named->kind) {
	case SP_KIND_KERNEL:
		sp_name_kernel_frame(frame, buffer, named);
		break;
	case SP_KIND_NATIVE:
		named->object = sp_object_path(object);
		sp_name_from_symbols(named, sp_object_table(object, SP_TABLE_SYMBOLS),
				     named->offset);
		break;
	case SP_KIND_GENERATED:
		name_generated_frame(object, named);
		break;
	case SP_KIND_SCRIPT:
		sp_name_script_frame(&frame->location, frame->address, named);
		break;
	case SP_KIND_UNKNOWN:
		break;
	}
}

static sp_string frame_string(struct sp_context *c, struct sp_frame frame,
			      enum sp_frame_style style)
{
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_named_frame named;

	name_frame(&frame, buffer, &named);
	return sp_frame_string(c, &named, style);
}

/* False if a line does not fit. *kept is the end of the last line that leaves room for a marker. */
static bool write_lines(struct sp_writer *writer, struct sp_frame_reader *reader,
			enum sp_frame_style style, char **kept)
{
	const struct sp_text_sink sink = sp_writer_sink(writer);
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_named_frame named;
	struct sp_frame frame;

	while (sp_next_frame(writer->c, reader, &frame)) {
		name_frame(&frame, buffer, &named);
		sp_format_frame(&sink, &named, style);
		if (writer->truncated)
			return false;
		if (writer->end - writer->next >= SP_TRUNCATION_LINE_MAX)
			*kept = writer->next;
	}
	return true;
}

static sp_string stack_string(struct sp_context *c, struct sp_frame_reader reader,
			      enum sp_frame_style style)
{
	struct sp_writer writer = sp_start_string(c);
	const struct sp_text_sink sink = sp_writer_sink(&writer);
	char *kept = writer.start;
	u32 end = reader.stack.end;

	if (!writer.start)
		return SP_EMPTY;
	if (!write_lines(&writer, &reader, style, &kept) ||
	    (sp_is_truncated(end) && kept != writer.next)) {
		end = SP_STACK_TOO_LONG;
		sp_count_truncation(end, 0);
	}
	if (sp_is_truncated(end)) {
		/* This is reported as a truncated stack, and not as a truncated string too. */
		writer.truncated = false;
		writer.next = kept;
		sp_format_truncation(&sink, sp_end_name(end), style);
	}
	return sp_finish_string(&writer);
}

sp_string sp_sprint_stack(struct sp_context *c, sp_string backtrace)
{
	return stack_string(c, sp_read_frames(backtrace), SP_STYLE_FULL);
}

sp_string sp_sprint_backtrace(struct sp_context *c)
{
	return stack_string(c, (struct sp_frame_reader){ sp_kernel_stack(c) }, SP_STYLE_SHORT);
}

sp_string sp_sprint_ubacktrace(struct sp_context *c)
{
	return stack_string(c, (struct sp_frame_reader){ sp_user_stack(c) }, SP_STYLE_SHORT);
}

sp_string sp_backtrace_symname(struct sp_context *c, sp_string backtrace, sp_long level)
{
	struct sp_frame frame;

	if (!sp_frame_at(c, backtrace, level, &frame))
		return SP_EMPTY;
	return frame_string(c, frame, SP_STYLE_SYMNAME);
}

void sp_prepare_user_names(struct sp_context *c)
{
	struct sp_mapping mapping;
	u64 address = sp_uaddr(c);

	if (address)
		sp_find_mapping(c, address, &mapping);
}

/* A pointer that was read from a 32-bit task as a signed word is negative if it is above 2 GB. */
static u64 user_address(sp_long address)
{
	return address == (s32)address && sp_task_is_32bit() ? (u32)address : address;
}

sp_string sp_usymname(struct sp_context *c, sp_long address)
{
	return frame_string(c, sp_frame_of_address(c, user_address(address)), SP_STYLE_SYMNAME);
}

sp_string sp_usymdata(struct sp_context *c, sp_long address)
{
	return frame_string(c, sp_frame_of_address(c, user_address(address)), SP_STYLE_SYMDATA);
}

sp_string sp_umodname(struct sp_context *c, sp_long address)
{
	struct sp_frame frame = sp_frame_of_address(c, user_address(address));
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_named_frame named;

	name_frame(&frame, buffer, &named);
	if (named.object && named.kind != SP_KIND_KERNEL)
		return sp_string_printf(c, "%s", named.object);
	sp_fail(c, "umodname: 0x%llx is in no program or library", address);
	return SP_EMPTY;
}

sp_string sp_probefunc(struct sp_context *c)
{
	const struct sp_event *event = sp_event_of(c);

	/* A system call probe has user registers, but is not at the instruction that they show. */
	if (!event->regs || (user_mode(event->regs) && !sp_event_is_in_user_mode(event)))
		return sp_string_printf(c, "%s", c->probe->function ?: "");
	return frame_string(c, sp_frame_of_address(c, sp_addr(c)), SP_STYLE_SYMNAME);
}

sp_string sp_caller(struct sp_context *c)
{
	struct sp_stack stack = sp_probed_stack(c, 2);
	const u32 index = sp_native_index(&stack, 1);
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_named_frame named;

	if (index == stack.depth)
		return sp_string_printf(c, "unknown 0x0");
	name_frame(&(struct sp_frame){ stack.addresses[index], stack.frames[index] }, buffer,
		   &named);
	if (!named.function)
		return sp_string_printf(c, "0x%llx 0x%llx", named.address, named.address);
	return sp_string_printf(c, "%s 0x%llx", named.function, named.address);
}

/* NULL unless exactly one function of the module has that name and fits. */
static const struct sp_symbol *find_module_function(const struct sp_named_frame *named)
{
	const struct sp_symbol_table *table =
		sp_object_table(sp_object(SP_KERNEL_OBJECT), SP_TABLE_SYMBOLS);
	const size_t length = strlen(named->object);
	const struct sp_symbol *found = NULL;

	for (u32 i = 0; table && i < table->count; i++) {
		const struct sp_symbol *symbol = &table->symbols[i];
		const char *name = sp_symbol_name(table, symbol);

		/* kallsyms counts a function's padding too. */
		if (symbol->size > named->size || symbol->size <= named->offset ||
		    strncmp(name, named->object, length) != 0 || name[length] != ':' ||
		    strcmp(name + length + 1, named->function) != 0)
			continue;
		if (found && found->start != symbol->start)
			return NULL;
		found = symbol;
	}
	return found;
}

/* In the kernel's line table; or 0, where that has no row. */
static u64 kernel_line_offset(u64 address)
{
	char buffer[KSYM_SYMBOL_LEN];
	const struct sp_symbol *function;
	struct sp_named_frame named;

	sp_name_kernel_address(address, true, buffer, &named);
	if (!named.object)
		return 0;
	if (!strcmp(named.object, "kernel"))
		return address + SP_KERNEL_ANCHOR_OFFSET - (unsigned long)SP_KERNEL_ANCHOR;
	function = find_module_function(&named);
	return function ? function->start + named.offset : 0;
}

static const struct sp_line *find_line(struct sp_context *c, u64 address, const char **file)
{
	struct sp_frame frame = sp_frame_of_address(c, address);
	const struct sp_line_table *table =
		sp_object_table(sp_object(frame.location.object), SP_TABLE_LINES);
	const struct sp_line *row;

	if (frame.location.flags & SP_FRAME_KERNEL)
		frame.location.offset = kernel_line_offset(address);
	else if (!frame.location.object)
		return NULL;
	row = table ? sp_line_table_find(table, frame.location.offset) : NULL;
	if (row)
		*file = (const char *)table + row->file;
	return row;
}

sp_string sp_symfile(struct sp_context *c, sp_long address)
{
	const char *file;

	return find_line(c, address, &file) ? sp_string_printf(c, "%s", file)
					    : sp_string_printf(c, "0x%llx", address);
}

sp_string sp_symline(struct sp_context *c, sp_long address)
{
	const char *file;
	const struct sp_line *row = find_line(c, address, &file);

	return row ? sp_string_printf(c, "%u", row->line) : sp_string_printf(c, "0x%llx", address);
}

sp_string sp_symfileline(struct sp_context *c, sp_long address)
{
	const char *file;
	const struct sp_line *row = find_line(c, address, &file);

	return row ? sp_string_printf(c, "%s:%u", file, row->line)
		   : sp_string_printf(c, "0x%llx", address);
}

sp_string sp_usymfile(struct sp_context *c, sp_long address)
{
	return sp_symfile(c, user_address(address));
}

sp_string sp_usymline(struct sp_context *c, sp_long address)
{
	return sp_symline(c, user_address(address));
}

sp_string sp_usymfileline(struct sp_context *c, sp_long address)
{
	return sp_symfileline(c, user_address(address));
}
