// SPDX-License-Identifier: GPL-2.0-or-later
/* The formats of a printed frame. docs/backtraces.md shows each. */
#include "runtime/staprun/stacks/print.h"

#include <inttypes.h>
#include <string.h>

#include "lib/object/demangle.h"
#include "lib/object/source_lines.h"
#include "lib/util/cleanup.h"

struct named_frame {
	uint64_t address;
	const char *function; /* or NULL */
	const char *object;   /* or NULL */
	uint64_t offset;      /* in the function; without one, in the object */
	uint64_t size;
	bool is_guessed, demangles;
	struct source_line lines[MOST_INLINED]; /* innermost first */
	size_t line_count;
};

/* Names come from the traced programs, and must not forge lines or steer the terminal. */
static void put_text(struct buffer *output, const char *text)
{
	size_t start = output->length;

	buffer_puts(output, text);
	for (size_t i = start; i < output->length; i++)
		if ((unsigned char)output->bytes[i] < ' ' || output->bytes[i] == '\177')
			output->bytes[i] = '?';
}

static void put_function(struct buffer *output, const struct named_frame *frame, const char *name)
{
	AUTO_FREE char *readable = frame->demangles ? demangle(name) : NULL;

	put_text(output, readable ? readable : name);
}

static void put_place(struct buffer *output, const struct named_frame *frame)
{
	if (frame->function)
		put_function(output, frame, frame->function);
	else if (frame->object)
		put_text(output, basename(frame->object));
	if (frame->function || frame->object)
		buffer_printf(output, "+0x%" PRIx64, frame->offset);
	else
		buffer_printf(output, "0x%" PRIx64, frame->address);
}

static void finish_line(struct buffer *output, const struct named_frame *frame,
			const struct source_line *line)
{
	if (line && line->file) {
		buffer_puts(output, " at ");
		put_text(output, line->file);
		buffer_printf(output, ":%u", line->line);
	}
	if (frame->object) {
		buffer_puts(output, " [");
		put_text(output, frame->object);
		buffer_putc(output, ']');
	}
	buffer_puts(output, frame->is_guessed ? " (inexact)\n" : "\n");
}

static void print_frame(struct buffer *output, const struct named_frame *frame)
{
	for (size_t i = 0; i + 1 < frame->line_count; i++) {
		const char *function = frame->lines[i].function;

		buffer_printf(output, " 0x%" PRIx64 " : ", frame->address);
		put_text(output, function ? function : "??");
		buffer_puts(output, " (inlined)");
		finish_line(output, frame, &frame->lines[i]);
	}
	buffer_printf(output, " 0x%" PRIx64 " : ", frame->address);
	put_place(output, frame);
	if (frame->function)
		buffer_printf(output, "/0x%" PRIx64, frame->size);
	finish_line(output, frame, frame->line_count ? &frame->lines[frame->line_count - 1] : NULL);
}

/* A return address belongs to the call before it, which may be its function's last instruction. */
static uint64_t step_back(uint32_t flags)
{
	return !(flags & SP_PRINTED_EXACT);
}

static void name_in_file(struct catalog *catalog, struct image *image,
			 const struct sp_user_frame *frame, struct named_frame *named)
{
	uint64_t offset = frame->offset - step_back(frame->flags);
	const struct sp_symbol_table *table = image_symbols(catalog, image);
	const struct sp_symbol *symbol = table ? sp_symbol_table_find(table, offset) : NULL;

	if (symbol) {
		named->function = sp_symbol_name(table, symbol);
		named->offset -= symbol->start;
		named->size = symbol->size;
	}
	named->demangles = image->embedded && catalog->parsers.demangles;
	if (frame->style == SP_STYLE_FILELINE)
		named->line_count = image_source_lines(catalog, image, offset, named->lines);
}

static void name_in_generated_code(struct catalog *catalog, struct catalog_entry *entry,
				   const struct sp_user_frame *frame, struct named_frame *named)
{
	const struct perf_map_symbol *symbol =
		catalog_find_generated(catalog, entry, frame->address - step_back(frame->flags));

	if (!symbol)
		return;
	named->function = symbol->name;
	named->object = entry->path;
	named->offset = frame->address - symbol->start;
	named->size = symbol->size;
}

static struct named_frame name_user_frame(struct catalog *catalog,
					  const struct sp_user_frame *frame)
{
	struct catalog_entry *entry = catalog_find(catalog, frame->object);
	struct named_frame named = {
		.address = frame->address,
		.offset = frame->offset,
		.is_guessed = frame->flags & SP_PRINTED_GUESSED,
	};

	if (entry && entry->perf_map) {
		name_in_generated_code(catalog, entry, frame, &named);
	} else if (entry) {
		named.object = entry->path;
		if (entry->image)
			name_in_file(catalog, entry->image, frame, &named);
	}
	return named;
}

const char *name_user_function(struct catalog *catalog, const struct sp_user_frame *frame,
			       struct buffer *name)
{
	struct named_frame named = name_user_frame(catalog, frame);

	if (named.function)
		put_function(name, &named, named.function);
	else if (named.object && *named.object == '[')
		buffer_puts(name, named.object);
	else
		buffer_printf(name, "[%s]", named.object ? basename(named.object) : "unknown");
	return named.object;
}

void print_user_frame(struct catalog *catalog, const struct sp_user_frame *frame,
		      struct buffer *output)
{
	struct named_frame named = name_user_frame(catalog, frame);

	if (frame->style != SP_STYLE_BRIEF) {
		print_frame(output, &named);
		return;
	}
	buffer_putc(output, ' ');
	put_place(output, &named);
	buffer_putc(output, '\n');
}

void print_kernel_frame(struct kernel_source *source, const struct sp_kernel_frame *frame,
			const char *module, struct buffer *output)
{
	struct named_frame named = {
		.address = frame->address,
		.function = frame->names,
		.object = module,
		.offset = frame->offset,
		.size = frame->size,
	};
	uint64_t address;
	struct object *object = kernel_source_find(source, frame, module, &address);

	if (object)
		named.line_count = object_source_lines(object, address - step_back(frame->flags),
						       named.lines, MOST_INLINED);
	print_frame(output, &named);
}
