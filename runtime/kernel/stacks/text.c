// SPDX-License-Identifier: GPL-2.0-or-later
/* Text that does not fit a string is dropped and counted, as in every string operation. */
#include <linux/kernel.h>

#include "text.h"

static void write_bytes(void *writer, const char *bytes, sp_size size)
{
	sp_put(writer, bytes, size);
}

struct sp_text_sink sp_writer_sink(struct sp_writer *writer)
{
	return (struct sp_text_sink){ write_bytes, writer };
}

sp_string sp_frame_string(struct sp_context *c, const struct sp_named_frame *named,
			  enum sp_frame_style style)
{
	struct sp_writer writer = sp_start_string(c);
	const struct sp_text_sink sink = sp_writer_sink(&writer);

	sp_format_frame(&sink, named, style);
	return sp_finish_string(&writer);
}

sp_string sp_string_printf(struct sp_context *c, const char *format, ...)
{
	char *text = sp_scratch(c, c->string_capacity + 1);
	va_list arguments;
	int length;

	if (!text)
		return SP_EMPTY;
	va_start(arguments, format);
	length = vsnprintf(text, c->string_capacity + 1, format, arguments);
	va_end(arguments);
	if (length > c->string_capacity)
		sp_count_truncated_string();
	return SP_BYTES(text, min_t(u32, length, c->string_capacity));
}
