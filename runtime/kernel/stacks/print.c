// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Printing stacks. Kernel frames are named here. User frames go to staprun as object and offset,
 * and it names them, so that printing needs no symbol tables in the kernel.
 */
#include "capture.h"
#include "interpreters.h"
#include "text.h"
#include "truncation.h"
#include "unloaded_modules.h"

static u32 printed_flags(const struct sp_frame *frame)
{
	return sp_printed_flags(frame) | (sp_script.json ? SP_PRINTED_JSON : 0);
}

static void send_stack_end(struct sp_context *c, const char *truncation)
{
	size_t size = strlen(truncation);

	memcpy(sp_stage_record(c, SP_RECORD_STACK_END, size), truncation, size);
}

/* staprun has the kernel's debug information, and adds the file and line. */
static void send_kernel_frame(struct sp_context *c, const struct sp_named_frame *named, u32 flags)
{
	const char *function = named->function ?: "", *module = named->object ?: "";
	size_t function_size = strlen(function) + 1, module_size = strlen(module) + 1;
	struct sp_kernel_frame *record = sp_stage_record(
		c, SP_RECORD_KERNEL_FRAME, sizeof(*record) + function_size + module_size);

	*record = (struct sp_kernel_frame){ .address = named->address,
					    .anchor = (unsigned long)SP_KERNEL_ANCHOR,
					    .offset = named->offset,
					    .size = named->size,
					    .flags = flags };
	memcpy(record->names, function, function_size);
	memcpy(record->names + function_size, module, module_size);
}

static void print_kernel_frame(struct sp_writer *writer, const struct sp_frame *frame, u32 style)
{
	const struct sp_text_sink sink = sp_writer_sink(writer);
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_named_frame named;

	sp_name_kernel_frame(frame, buffer, &named);
	if (named.function && style == SP_STYLE_FILELINE)
		send_kernel_frame(writer->c, &named, printed_flags(frame));
	else if (sp_script.json)
		send_kernel_frame(writer->c, &named, printed_flags(frame) | SP_PRINTED_NO_LINES);
	else
		sp_format_frame(&sink, &named, style);
	sp_finish_print(writer);
}

static void print_script_frame(struct sp_writer *writer, const struct sp_frame *frame, u32 style)
{
	const struct sp_text_sink sink = sp_writer_sink(writer);
	struct sp_named_frame named;

	sp_name_script_frame(&frame->location, frame->address, &named);
	if (sp_script.json)
		sp_send_script_frame(writer->c, SP_RECORD_SCRIPT_FRAME, &named, 0);
	else
		sp_format_frame(&sink, &named, style);
	sp_finish_print(writer);
}

static void send_user_frame(struct sp_context *c, const struct sp_frame *frame, u32 style)
{
	struct sp_user_frame *record = sp_stage_record(c, SP_RECORD_USER_FRAME, sizeof(*record));

	*record = (struct sp_user_frame){ frame->address, frame->location.offset,
					  frame->location.object, printed_flags(frame), style };
}

static void print_frames(struct sp_context *c, struct sp_frame_reader reader, u32 style)
{
	char line[SP_PRINT_BUFFER_SIZE];
	struct sp_writer writer = sp_start_print(c, line);
	const struct sp_text_sink sink = sp_writer_sink(&writer);
	struct sp_frame frame;

	while (!sp_stopped(c) && sp_next_frame(c, &reader, &frame)) {
		if (sp_frame_kind(&frame) == SP_KIND_KERNEL)
			print_kernel_frame(&writer, &frame, style);
		else if (sp_frame_kind(&frame) == SP_KIND_SCRIPT)
			print_script_frame(&writer, &frame, style);
		else
			send_user_frame(c, &frame, style);
	}
	if (sp_script.json)
		send_stack_end(c, sp_is_truncated(reader.stack.end) ? sp_end_name(reader.stack.end)
								    : "");
	else if (sp_is_truncated(reader.stack.end))
		sp_format_truncation(&sink, sp_end_name(reader.stack.end), style);
	sp_finish_print(&writer);
}

/* A script calls this only for its traits, which tell staprun to keep objects' files open. */
void sp_keep_source_files(struct sp_context *c)
{
}

void sp_print_stack(struct sp_context *c, sp_string backtrace, sp_long style)
{
	print_frames(c, sp_read_frames(backtrace), style);
}

void sp_print_backtrace(struct sp_context *c, sp_long style)
{
	print_frames(c, (struct sp_frame_reader){ .stack = sp_kernel_stack(c) }, style);
}

void sp_print_ubacktrace(struct sp_context *c, sp_long style)
{
	print_frames(c, (struct sp_frame_reader){ .stack = sp_user_stack(c) }, style);
}

void sp_print_ubacktrace_from(struct sp_context *c, sp_long style, sp_long pc, sp_long sp,
			      sp_long fp)
{
	const struct sp_start_override start = { pc, sp, fp };

	print_frames(c, (struct sp_frame_reader){ .stack = sp_user_stack_from(c, &start) }, style);
}
