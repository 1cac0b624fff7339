// SPDX-License-Identifier: GPL-2.0-or-later
/* Printing stacks. Kernel frames are named here; user frames go to staprun as object and offset. */
#include "capture.h"
#include "cuts.h"
#include "departures.h"
#include "functions.h"

/* The longest piece of a line that holds no name. */
#define PIECE_SIZE 64

static __printf(2, 3) void write_piece(struct sp_context *c, const char *format, ...)
{
	char piece[PIECE_SIZE];
	va_list arguments;

	va_start(arguments, format);
	sp_write(c, piece, vscnprintf(piece, sizeof(piece), format, arguments));
	va_end(arguments);
}

static void write_text(struct sp_context *c, const char *text)
{
	sp_write(c, text, strlen(text));
}

static u32 printed_flags(const struct sp_frame *frame)
{
	return (frame->place.flags & SP_FRAME_EXACT ? SP_PRINTED_EXACT : 0) |
	       (frame->place.flags & (SP_FRAME_BY_FRAME_POINTER | SP_FRAME_MAYBE_PROLOGUE)
			? SP_PRINTED_GUESSED
			: 0);
}

static void send_kernel_frame(struct sp_context *c, const struct sp_name *name, u32 flags)
{
	size_t function_size = strlen(name->function) + 1, module_size = strlen(name->object) + 1;
	struct sp_kernel_frame *record = sp_stage_record(
		c, SP_RECORD_KERNEL_FRAME, sizeof(*record) + function_size + module_size);

	*record = (struct sp_kernel_frame){ .address = name->address,
					    .anchor = (unsigned long)SP_KERNEL_ANCHOR,
					    .offset = name->offset,
					    .size = name->size,
					    .flags = flags };
	memcpy(record->names, name->function, function_size);
	memcpy(record->names + function_size, name->object, module_size);
}

static void print_kernel_frame(struct sp_context *c, const struct sp_frame *frame, u32 style)
{
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_name name;

	sp_name_kernel_frame(frame, buffer, &name);
	if (name.function && style == SP_STYLE_FILELINE) {
		send_kernel_frame(c, &name, printed_flags(frame));
		return;
	}
	write_piece(c, style == SP_STYLE_BRIEF ? " " : " 0x%llx : ", frame->address);
	if (!name.function) {
		write_piece(c, "0x%llx\n", frame->address);
		return;
	}
	write_text(c, name.function);
	if (style == SP_STYLE_BRIEF) {
		write_piece(c, "+0x%llx\n", name.offset);
		return;
	}
	write_piece(c, "+0x%llx/0x%llx [", name.offset, name.size);
	write_text(c, name.object);
	write_text(c, "]\n");
}

static void print_frames(struct sp_context *c, struct sp_frame_reader reader, u32 style)
{
	struct sp_frame frame;

	while (!sp_stopped(c) && sp_next_frame(c, &reader, &frame)) {
		struct sp_user_frame *record;

		if (frame.place.flags & SP_FRAME_KERNEL) {
			print_kernel_frame(c, &frame, style);
			continue;
		}
		record = sp_stage_record(c, SP_RECORD_USER_FRAME, sizeof(*record));
		*record =
			(struct sp_user_frame){ frame.address, frame.place.offset,
						frame.place.object, printed_flags(&frame), style };
	}
	if (sp_is_cut(reader.stack.end))
		write_piece(c, " " SP_CUT_MARKER, sp_end_name(reader.stack.end));
}

/* The call matters for its traits alone, which tell staprun to keep objects open. */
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
