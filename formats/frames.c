// SPDX-License-Identifier: GPL-2.0-or-later
/* docs/backtraces.md shows each format. This runs in handlers too, so it allocates nothing. */
#include "formats/frames.h"

#include "formats/freestanding.h"

static void put(const struct sp_text_sink *sink, const char *text)
{
	sink->write(sink->target, text, strlen(text));
}

/* Names come from the traced programs, and must not forge lines or control the terminal. */
static void put_name(const struct sp_text_sink *sink, const char *name)
{
	while (*name) {
		sp_size length = 0;

		while ((unsigned char)name[length] >= ' ' && name[length] != '\177')
			length++;
		if (length)
			sink->write(sink->target, name, length);
		else
			put(sink, "?");
		name += length ? length : 1;
	}
}

static void put_number(const struct sp_text_sink *sink, const char *prefix, sp_u64 value,
		       unsigned base)
{
	char digits[20], *end = digits + sizeof(digits), *first = end;

	do {
		*--first = "0123456789abcdef"[value % base];
		value /= base;
	} while (value);
	put(sink, prefix);
	sink->write(sink->target, first, end - first);
}

static const char *base_name(const char *path)
{
	const char *name = path;

	for (; *path; path++)
		if (*path == '/')
			name = path + 1;
	return name;
}

static void put_object(const struct sp_text_sink *sink, const char *object)
{
	put(sink, " [");
	put_name(sink, object);
	put(sink, "]");
}

/* "name+0xOFFSET", "file+0xOFFSET" or the address: as much as is known. */
static void put_location(const struct sp_text_sink *sink, const struct sp_named_frame *frame,
			 bool with_size)
{
	if (!frame->function && !frame->object) {
		put_number(sink, "0x", frame->address, 16);
		return;
	}
	put_name(sink, frame->function ? frame->function : base_name(frame->object));
	put_number(sink, "+0x", frame->offset, 16);
	if (frame->function && with_size)
		put_number(sink, "/0x", frame->size, 16);
}

static void put_full(const struct sp_text_sink *sink, const struct sp_named_frame *frame)
{
	put_number(sink, " 0x", frame->address, 16);
	put(sink, " : ");
	if (frame->is_inlined) {
		put_name(sink, frame->function ? frame->function : "??");
		put(sink, " (inlined)");
	} else {
		put_location(sink, frame, true);
	}
	if (frame->file) {
		put(sink, " at ");
		put_name(sink, frame->file);
		put_number(sink, ":", frame->line, 10);
	}
	if (frame->object)
		put_object(sink, frame->object);
	if (frame->is_guessed)
		put(sink, " (inexact)");
}

/* SP_STYLE_SYMDATA, or SP_STYLE_SHORT, which leaves out the size and the directory. */
static void put_symbol(const struct sp_text_sink *sink, const struct sp_named_frame *frame,
		       bool is_short)
{
	const char *object = frame->object && is_short ? base_name(frame->object) : frame->object;

	if (frame->function) {
		put_location(sink, frame, !is_short);
		put_object(sink, object);
		return;
	}
	put_number(sink, "0x", frame->address, 16);
	if (object) {
		put(sink, " [");
		put_name(sink, object);
		put_number(sink, "+0x", frame->offset, 16);
		put(sink, "]");
	}
}

static void put_profile_name(const struct sp_text_sink *sink, const struct sp_named_frame *frame)
{
	if (frame->function) {
		put_name(sink, frame->function);
	} else if (!frame->object) {
		put(sink, frame->kind == SP_KIND_KERNEL ? "[kernel]" : "[unknown]");
	} else if (*frame->object == '[') {
		put_name(sink, frame->object);
	} else {
		put(sink, "[");
		put_name(sink, base_name(frame->object));
		put(sink, "]");
	}
}

static void put_script_location(const struct sp_text_sink *sink, const struct sp_named_frame *frame,
				bool is_short)
{
	put_name(sink, frame->function);
	if (!frame->file)
		return;
	put(sink, " at ");
	put_name(sink, is_short ? base_name(frame->file) : frame->file);
	if (frame->line)
		put_number(sink, ":", frame->line, 10);
}

/* It has no offset, so stackcollapse-stap.pl keeps all that follows the address. */
static void put_script_line(const struct sp_text_sink *sink, const struct sp_named_frame *frame,
			    enum sp_frame_style style)
{
	const bool is_short = style == SP_STYLE_BRIEF || style == SP_STYLE_SHORT;

	if (!is_short) {
		put_number(sink, " 0x", frame->address, 16);
		put(sink, " : ");
	}
	put_script_location(sink, frame, is_short);
	if (style != SP_STYLE_BRIEF)
		put_object(sink, frame->object);
	put(sink, "\n");
}

void sp_format_numbered_frame(const struct sp_text_sink *sink, const struct sp_named_frame *frame,
			      sp_u32 number)
{
	put_number(sink, "#", number, 10);
	put(sink, "    ");
	put_script_location(sink, frame, false);
	put(sink, "\n");
}

void sp_format_frame(const struct sp_text_sink *sink, const struct sp_named_frame *frame,
		     enum sp_frame_style style)
{
	if (frame->kind == SP_KIND_SCRIPT && style <= SP_STYLE_SHORT) {
		put_script_line(sink, frame, style);
		return;
	}
	switch (style) {
	case SP_STYLE_FULL:
	case SP_STYLE_FILELINE:
		put_full(sink, frame);
		put(sink, "\n");
		break;
	case SP_STYLE_BRIEF:
		put_location(sink, frame, false);
		put(sink, "\n");
		break;
	case SP_STYLE_SHORT:
		put_symbol(sink, frame, true);
		put(sink, "\n");
		break;
	case SP_STYLE_SYMNAME:
		if (frame->function)
			put_name(sink, frame->function);
		else
			put_number(sink, "0x", frame->address, 16);
		break;
	case SP_STYLE_SYMDATA:
		put_symbol(sink, frame, false);
		break;
	case SP_STYLE_PROFILE:
		put_profile_name(sink, frame);
		break;
	case SP_STYLE_FILE:
		put_name(sink, frame->file ? frame->file : "");
		break;
	}
}

void sp_format_truncation(const struct sp_text_sink *sink, const char *cause,
			  enum sp_frame_style style)
{
	if (style == SP_STYLE_FULL || style == SP_STYLE_FILELINE)
		put(sink, " ");
	put(sink, "[truncated: ");
	put(sink, cause);
	put(sink, "]\n");
}

bool sp_name_from_symbols(struct sp_named_frame *frame, const struct sp_symbol_table *table,
			  sp_u64 offset)
{
	const sp_u64 lookup = sp_frame_lookup_address(offset, frame->is_exact);
	const struct sp_symbol *symbol = table ? sp_symbol_table_find(table, lookup) : NULL;

	if (!symbol)
		return false;
	frame->function = sp_symbol_name(table, symbol);
	frame->offset = offset - symbol->start;
	frame->size = symbol->size;
	return true;
}
