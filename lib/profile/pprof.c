// SPDX-License-Identifier: GPL-2.0-or-later
/* pprof's profile.proto, gzipped. Each frame is a location. */
#include "lib/profile/profile.h"

#include <libiberty/hashtab.h>
#include <string.h>
#include <zlib.h>

#include "lib/util/cleanup.h"

#define GZIP_WINDOW_BITS (15 + 16)
#define DEFLATE_CHUNK (1 << 20)
/* A file has another address in each process, so mapping N is said to start at N times this. */
#define MAPPING_STRIDE (1ULL << 36)

/* Field numbers. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING,
	PROFILE_TIME = 9,
	PROFILE_DURATION,
	PROFILE_PERIOD_TYPE,
	PROFILE_PERIOD,
	PROFILE_COMMENT
};
enum {
	TYPE_NAME = 1,
	TYPE_UNIT
};
enum {
	SAMPLE_LOCATIONS = 1,
	SAMPLE_VALUES
};
enum {
	MAPPING_ID = 1,
	MAPPING_START,
	MAPPING_LIMIT,
	MAPPING_FILE = 5,
	MAPPING_BUILD_ID,
	MAPPING_HAS_FUNCTIONS,
	MAPPING_HAS_FILES,
	MAPPING_HAS_LINES,
	MAPPING_HAS_INLINED
};
enum {
	LOCATION_ID = 1,
	LOCATION_MAPPING,
	LOCATION_ADDRESS,
	LOCATION_LINE
};
enum {
	LINE_FUNCTION = 1,
	LINE_NUMBER
};
enum {
	FUNCTION_ID = 1,
	FUNCTION_NAME,
	FUNCTION_FILE = 4
};

enum wire_type {
	WIRE_NUMBER = 0,
	WIRE_BYTES = 2
};

struct mapping {
	const char *object, *build_id;
	uint64_t start, limit;
	bool has_lines;
};

struct function {
	const char *name, *file;
	uint64_t id;
};

struct encoder {
	struct buffer whole, message, part;
	uint64_t string_count;
	VECTOR(struct mapping) mappings; /* their IDs count from 1 */
	htab_t functions;
};

static void put_varint(struct buffer *buffer, uint64_t number)
{
	for (; number >= 0x80; number >>= 7)
		buffer_putc(buffer, (char)(number | 0x80));
	buffer_putc(buffer, (char)number);
}

static void put_number(struct buffer *buffer, unsigned field, uint64_t number)
{
	put_varint(buffer, field << 3 | WIRE_NUMBER);
	put_varint(buffer, number);
}

static void put_bytes(struct buffer *buffer, unsigned field, const char *bytes, size_t size)
{
	put_varint(buffer, field << 3 | WIRE_BYTES);
	put_varint(buffer, size);
	buffer_append(buffer, bytes, size);
}

/* Moves `inner` into a field of `outer`. */
static void enclose(struct buffer *outer, unsigned field, struct buffer *inner)
{
	put_bytes(outer, field, buffer_text(inner), inner->length);
	buffer_remove(inner, 0, inner->length);
}

static uint64_t add_string(struct encoder *encoder, const char *text)
{
	put_bytes(&encoder->whole, PROFILE_STRING, text, strlen(text));
	return encoder->string_count++;
}

/* The last word of an array's name may give the unit, so that pprof prints "1.5MB" or "20ms". */
static const char *unit_of(const char *name)
{
	static const char *const units[][2] = {
		{ "bytes", "bytes" },
		{ "ns", "nanoseconds" },
		{ "us", "microseconds" },
		{ "ms", "milliseconds" },
	};
	const char *underscore = strrchr(name, '_');

	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (!strcmp(underscore ? underscore + 1 : name, units[i][0]))
			return units[i][1];
	return "count";
}

static void add_sample_type(struct encoder *encoder, const char *name)
{
	put_number(&encoder->message, TYPE_NAME, add_string(encoder, name));
	put_number(&encoder->message, TYPE_UNIT, add_string(encoder, unit_of(name)));
	enclose(&encoder->whole, PROFILE_SAMPLE_TYPE, &encoder->message);
}

/* NULL if the frame lies in no object. The result is valid until the next call. */
static struct mapping *mapping_of(struct encoder *encoder, const struct profile_frame *frame)
{
	const char *build_id = frame->build_id ?: "";
	uint64_t start = (encoder->mappings.count + 1) * MAPPING_STRIDE;

	if (!*frame->object)
		return NULL;
	vector_each(mapping, &encoder->mappings)
		if (!strcmp(mapping->object, frame->object) && !strcmp(mapping->build_id, build_id))
			return mapping;
	if (frame->kind == FRAME_KERNEL)
		start = frame->address;
	array_push(&encoder->mappings, { frame->object, build_id, start, start + 1, false });
	return &encoder->mappings.items[encoder->mappings.count - 1];
}

static uint64_t id_of(const struct encoder *encoder, const struct mapping *mapping)
{
	return mapping - encoder->mappings.items + 1;
}

static void add_mapping(struct encoder *encoder, const struct mapping *mapping)
{
	struct buffer *message = &encoder->message;

	put_number(message, MAPPING_ID, id_of(encoder, mapping));
	put_number(message, MAPPING_START, mapping->start);
	put_number(message, MAPPING_LIMIT, mapping->limit);
	put_number(message, MAPPING_FILE, add_string(encoder, mapping->object));
	if (*mapping->build_id)
		put_number(message, MAPPING_BUILD_ID, add_string(encoder, mapping->build_id));
	put_number(message, MAPPING_HAS_FUNCTIONS, true);
	put_number(message, MAPPING_HAS_FILES, mapping->has_lines);
	put_number(message, MAPPING_HAS_LINES, mapping->has_lines);
	put_number(message, MAPPING_HAS_INLINED, mapping->has_lines);
	enclose(&encoder->whole, PROFILE_MAPPING, message);
}

/* Gives the frame's address in its mapping, which grows to hold it. */
static uint64_t place_in(struct mapping *mapping, const struct profile_frame *frame)
{
	uint64_t address = frame->address + (frame->kind == FRAME_KERNEL ? 0 : mapping->start);

	if (address < mapping->start)
		mapping->start = address;
	if (address >= mapping->limit)
		mapping->limit = address + 1;
	mapping->has_lines |= frame->lines.count > 0;
	return address;
}

static hashval_t hash_function(const void *function)
{
	return htab_hash_string(((const struct function *)function)->name);
}

static int equal_functions(const void *left, const void *right)
{
	const struct function *a = left, *b = right;

	return !strcmp(a->name, b->name) && !strcmp(a->file, b->file);
}

static uint64_t function_id(struct encoder *encoder, const char *name, const char *file)
{
	struct function function = { name, file, htab_elements(encoder->functions) + 1 };
	struct function **known =
		(struct function **)htab_find_slot(encoder->functions, &function, INSERT);
	AUTO_BUFFER struct buffer message = { 0 };

	if (*known)
		return (*known)->id;
	*known = must_alloc(sizeof(function));
	**known = function;
	put_number(&message, FUNCTION_ID, function.id);
	put_number(&message, FUNCTION_NAME, add_string(encoder, name));
	if (*file)
		put_number(&message, FUNCTION_FILE, add_string(encoder, file));
	enclose(&encoder->whole, PROFILE_FUNCTION, &message);
	return function.id;
}

static void add_line(struct encoder *encoder, const char *function, const char *file,
		     uint32_t number)
{
	put_number(&encoder->part, LINE_FUNCTION, function_id(encoder, function, file));
	put_number(&encoder->part, LINE_NUMBER, number);
	enclose(&encoder->message, LOCATION_LINE, &encoder->part);
}

static void add_frame(struct encoder *encoder, const struct profile_frame *frame)
{
	struct mapping *mapping = mapping_of(encoder, frame);

	put_number(&encoder->message, LOCATION_ID, frame->number + 1ULL);
	if (mapping)
		put_number(&encoder->message, LOCATION_MAPPING, id_of(encoder, mapping));
	if (mapping && frame->build_id)
		put_number(&encoder->message, LOCATION_ADDRESS, place_in(mapping, frame));
	vector_each(line, &frame->lines)
		add_line(encoder, line->function, line->file, line->number);
	if (!frame->lines.count)
		add_line(encoder, frame->name, "", 0);
	enclose(&encoder->whole, PROFILE_LOCATION, &encoder->message);
}

static void add_runs(struct encoder *encoder, const struct profile *profile)
{
	AUTO_BUFFER struct buffer description = { 0 };
	uint64_t start = UINT64_MAX, duration = 0, period;

	if (*profile->title)
		put_number(&encoder->whole, PROFILE_COMMENT, add_string(encoder, profile->title));
	if (!profile->runs.count)
		return;
	describe_runs(profile->runs.items, profile->runs.count, &description);
	put_number(&encoder->whole, PROFILE_COMMENT, add_string(encoder, description.bytes));
	period = profile->runs.items[0].period;
	vector_each(run, &profile->runs) {
		start = run->start < start ? run->start : start;
		duration += run->duration;
		period = run->period == period ? period : 0;
	}
	put_number(&encoder->whole, PROFILE_TIME, start);
	put_number(&encoder->whole, PROFILE_DURATION, duration);
	if (!period)
		return;
	put_number(&encoder->message, TYPE_NAME, add_string(encoder, "cpu"));
	put_number(&encoder->message, TYPE_UNIT, add_string(encoder, "nanoseconds"));
	enclose(&encoder->whole, PROFILE_PERIOD_TYPE, &encoder->message);
	put_number(&encoder->whole, PROFILE_PERIOD, period);
}

static void add_sample(struct encoder *encoder, const struct profile *profile,
		       const struct profile_node *leaf)
{
	const struct profile_node *nodes = profile->nodes.items;

	for (const struct profile_node *node = leaf; node != nodes; node = &nodes[node->parent])
		put_varint(&encoder->part, node->frame + 1ULL);
	enclose(&encoder->message, SAMPLE_LOCATIONS, &encoder->part);
	if (profile->has_counts)
		put_varint(&encoder->part, leaf->own.count);
	put_varint(&encoder->part, leaf->own.value);
	enclose(&encoder->message, SAMPLE_VALUES, &encoder->part);
	enclose(&encoder->whole, PROFILE_SAMPLE, &encoder->message);
}

static void gzip(const struct buffer *input, struct buffer *output)
{
	z_stream stream = { .next_in = (Bytef *)input->bytes };
	int status = deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, 8,
				  Z_DEFAULT_STRATEGY);

	while (status == Z_OK) {
		size_t left = input->length - stream.total_in;

		stream.avail_in = left < DEFLATE_CHUNK ? left : DEFLATE_CHUNK;
		stream.next_out = (Bytef *)buffer_reserve(output, DEFLATE_CHUNK);
		stream.avail_out = DEFLATE_CHUNK;
		status = deflate(&stream, left <= DEFLATE_CHUNK ? Z_FINISH : Z_NO_FLUSH);
		buffer_resize(output, output->length + DEFLATE_CHUNK - stream.avail_out);
	}
	if (status != Z_STREAM_END)
		out_of_memory();
	deflateEnd(&stream);
}

void write_pprof(const struct profile *profile, struct buffer *output)
{
	AUTO_FREE char *count_name = must_printf("%s_count", profile->name);
	struct encoder encoder = { .functions = htab_create(1024, hash_function, equal_functions,
							    free) };

	add_string(&encoder, "");
	if (profile->has_counts)
		add_sample_type(&encoder, count_name);
	add_sample_type(&encoder, profile->name);
	/* pprof takes the first mapping for the program. */
	vector_each(frame, &profile->frames)
		if (!strcmp((*frame)->name, "main") || !strcmp((*frame)->name, "main.main"))
			mapping_of(&encoder, *frame);
	vector_each(frame, &profile->frames)
		add_frame(&encoder, *frame);
	vector_each(mapping, &encoder.mappings)
		add_mapping(&encoder, mapping);
	add_runs(&encoder, profile);
	vector_each(node, &profile->nodes)
		if (node->own.value || node->own.count)
			add_sample(&encoder, profile, node);
	gzip(&encoder.whole, output);
	buffer_free(&encoder.whole);
	buffer_free(&encoder.message);
	buffer_free(&encoder.part);
	free(encoder.mappings.items);
	htab_delete(encoder.functions);
}
