// SPDX-License-Identifier: GPL-2.0-or-later
/* The tapset functions that read script frames. Their names are in the module, so they need no
 * table. */
#include "capture.h"
#include "frames.h"
#include "interpreters.h"
#include "text.h"
#include "truncation.h"

/* A native frame gets no names. */
static void name_at(struct sp_context *c, sp_string backtrace, sp_long level,
		    struct sp_named_frame *named)
{
	struct sp_frame frame;

	*named = (struct sp_named_frame){};
	if (sp_frame_at(c, backtrace, level, &frame) && sp_frame_kind(&frame) == SP_KIND_SCRIPT)
		sp_name_script_frame(&frame.location, frame.address, named);
}

sp_string sp_backtrace_language(struct sp_context *c, sp_string backtrace, sp_long level)
{
	struct sp_named_frame named;

	name_at(c, backtrace, level, &named);
	return sp_string_printf(c, "%s", named.object ?: "");
}

sp_string sp_backtrace_file(struct sp_context *c, sp_string backtrace, sp_long level)
{
	struct sp_named_frame named;

	name_at(c, backtrace, level, &named);
	return sp_frame_string(c, &named, SP_STYLE_FILE);
}

sp_long sp_backtrace_line(struct sp_context *c, sp_string backtrace, sp_long level)
{
	struct sp_named_frame named;

	name_at(c, backtrace, level, &named);
	return named.line;
}

static bool is_language(const struct sp_named_frame *named, sp_string language)
{
	return strlen(named->object) == language.length &&
	       !memcmp(named->object, language.bytes, language.length);
}

/* Gives the end of the last line that leaves room for a marker, for a string that overflows. */
static char *write_frames(struct sp_writer *writer, sp_string language)
{
	const struct sp_text_sink sink = sp_writer_sink(writer);
	struct sp_frame_reader reader = { .stack = sp_user_stack(writer->c) };
	char *kept = writer->start;
	struct sp_named_frame named;
	struct sp_frame frame;
	u32 number = 0;

	while (!writer->truncated && !sp_stopped(writer->c) &&
	       sp_next_frame(writer->c, &reader, &frame)) {
		if (sp_frame_kind(&frame) != SP_KIND_SCRIPT)
			continue;
		sp_name_script_frame(&frame.location, frame.address, &named);
		if (!is_language(&named, language))
			continue;
		sp_format_numbered_frame(&sink, &named, number++);
		if (!writer->truncated && writer->end - writer->next >= SP_TRUNCATION_LINE_MAX)
			kept = writer->next;
	}
	return kept;
}

void sp_print_script_frames(struct sp_context *c, sp_string language)
{
	char line[SP_PRINT_BUFFER_SIZE];
	struct sp_writer writer = sp_start_print(c, line);

	write_frames(&writer, language);
	sp_finish_print(&writer);
}

sp_string sp_sprint_script_frames(struct sp_context *c, sp_string language)
{
	struct sp_writer writer = sp_start_string(c);
	const struct sp_text_sink sink = sp_writer_sink(&writer);
	char *kept;

	if (!writer.start)
		return SP_EMPTY;
	kept = write_frames(&writer, language);
	if (writer.truncated) {
		sp_count_truncation(SP_STACK_TOO_LONG, 0);
		writer.truncated = false;
		writer.next = kept;
		sp_format_truncation(&sink, sp_end_name(SP_STACK_TOO_LONG), SP_STYLE_BRIEF);
	}
	return sp_finish_string(&writer);
}
