// SPDX-License-Identifier: GPL-2.0-or-later
/* User frames are named here, at print time, so that the module needs no symbol tables for that. */
#include "loader/stacks/names.h"

#include <string.h>

#include "lib/object/demangle.h"
#include "lib/object/source_lines.h"
#include "lib/util/cleanup.h"
#include "loader/module/json.h"
#include "loader/stacks/generated_code.h"

static void append_bytes(void *buffer, const char *bytes, sp_size size)
{
	buffer_append(buffer, bytes, size);
}

void append_frame(struct buffer *output, const struct sp_named_frame *frame,
		  enum sp_frame_style style)
{
	sp_format_frame(&(struct sp_text_sink){ append_bytes, output }, frame, style);
}

static void name_in_image(struct catalog *catalog, struct image *image,
			  struct sp_named_frame *named)
{
	char *readable;

	if (!sp_name_from_symbols(named, image_symbols(&catalog->reader, image), named->offset) ||
	    !image->embedded || !catalog->reader.parsers.demangles)
		return;
	readable = demangle(named->function);
	if (!readable)
		return;
	free(catalog->demangled_name);
	named->function = catalog->demangled_name = readable;
}

static void name_in_generated_code(struct catalog *catalog, struct catalog_entry *entry,
				   struct sp_named_frame *named)
{
	const struct perf_map_symbol *symbol = generated_code_find(
		catalog, entry, sp_frame_lookup_address(named->address, named->is_exact));

	if (!symbol)
		return;
	named->function = symbol->name;
	named->object = entry->path;
	named->offset = named->address - symbol->start;
	named->size = symbol->size;
}

struct sp_named_frame name_user_frame(struct catalog *catalog, const struct sp_user_frame *frame)
{
	struct catalog_entry *entry = catalog_find(catalog, frame->object);
	struct sp_named_frame named = {
		.kind = SP_KIND_UNKNOWN,
		.address = frame->address,
		.offset = frame->offset,
		.is_exact = frame->flags & SP_PRINTED_EXACT,
		.is_guessed = frame->flags & SP_PRINTED_GUESSED,
	};

	if (entry && entry->perf_map) {
		named.kind = SP_KIND_GENERATED;
		name_in_generated_code(catalog, entry, &named);
	} else if (entry) {
		named.kind = SP_KIND_NATIVE;
		named.object = entry->path;
		if (entry->image)
			name_in_image(catalog, entry->image, &named);
	}
	return named;
}

bool name_script_frame(const struct sp_record *record, struct sp_named_frame *named)
{
	const struct sp_script_frame_record *frame = (const void *)record->payload;
	const char *end = record->payload + record->size, *names[3], *next;

	if (record->size <= sizeof(*frame) || end[-1])
		return false;
	next = frame->names;
	for (size_t i = 0; i < COUNT_OF(names); next += strlen(next) + 1) {
		if (next == end)
			return false;
		names[i++] = next;
	}
	*named = (struct sp_named_frame){ .kind = SP_KIND_SCRIPT,
					  .address = frame->address,
					  .object = names[0],
					  .function = names[1],
					  .file = *names[2] ? names[2] : NULL,
					  .line = frame->line };
	return true;
}

static void print_frame(struct buffer *output, const struct sp_named_frame *frame,
			enum sp_frame_style style, sp_u32 flags)
{
	if (flags & SP_PRINTED_JSON)
		json_append_frame(output, frame);
	else
		append_frame(output, frame, style);
}

/* `lines` are innermost first: each but the last is a call that was inlined into the frame. */
static void print_with_lines(struct buffer *output, const struct sp_named_frame *frame,
			     const struct source_line *lines, size_t count, sp_u32 flags)
{
	for (size_t i = 0; i < count; i++) {
		struct sp_named_frame located = *frame;

		located.file = lines[i].file;
		located.line = lines[i].line;
		if (i + 1 < count) {
			located.is_inlined = true;
			located.function = lines[i].function;
		}
		print_frame(output, &located, SP_STYLE_FILELINE, flags);
	}
	if (!count)
		print_frame(output, frame, SP_STYLE_FILELINE, flags);
}

void print_user_frame(struct catalog *catalog, const struct sp_user_frame *frame,
		      struct buffer *output)
{
	const struct sp_named_frame named = name_user_frame(catalog, frame);
	struct image *image =
		named.kind == SP_KIND_NATIVE ? catalog->entries[frame->object]->image : NULL;
	const uint64_t offset = sp_frame_lookup_address(frame->offset, named.is_exact);
	struct source_line lines[MAX_INLINED];

	if (frame->style == SP_STYLE_FILELINE && image)
		print_with_lines(output, &named, lines,
				 image_source_lines(&catalog->reader, image, offset, lines),
				 frame->flags);
	else
		print_frame(output, &named,
			    frame->style == SP_STYLE_BRIEF ? SP_STYLE_BRIEF : SP_STYLE_FULL,
			    frame->flags);
}

void print_kernel_frame(struct kernel_source *source, const struct sp_kernel_frame *frame,
			const char *module, struct buffer *output)
{
	const struct sp_named_frame named = {
		.kind = SP_KIND_KERNEL,
		.address = frame->address,
		.function = *frame->names ? frame->names : NULL,
		.object = *module ? module : NULL,
		.offset = frame->offset,
		.size = frame->size,
		.is_exact = frame->flags & SP_PRINTED_EXACT,
	};
	struct source_line lines[MAX_INLINED];
	uint64_t address;
	struct object *object = frame->flags & SP_PRINTED_NO_LINES
					? NULL
					: kernel_source_find(source, frame, module, &address);
	size_t count = 0;

	if (object)
		count = object_source_lines(object,
					    sp_frame_lookup_address(address, named.is_exact), lines,
					    MAX_INLINED);
	print_with_lines(output, &named, lines, count, frame->flags);
}
