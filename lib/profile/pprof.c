// SPDX-License-Identifier: GPL-2.0-or-later
/* pprof's profile.proto, gzipped. Each frame is one function at one location of the same ID. */
#include "lib/profile/profile.h"

#include <string.h>
#include <zlib.h>

#include "lib/util/cleanup.h"

#define GZIP_WINDOW_BITS (15 + 16)
#define DEFLATE_CHUNK (1 << 20)

/* Field numbers. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING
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
	MAPPING_FILE = 5,
	MAPPING_HAS_FUNCTIONS = 7
};
enum {
	LOCATION_ID = 1,
	LOCATION_MAPPING,
	LOCATION_LINE = 4
};
enum {
	LINE_FUNCTION = 1
};
enum {
	FUNCTION_ID = 1,
	FUNCTION_NAME
};

enum wire_type {
	WIRE_NUMBER = 0,
	WIRE_BYTES = 2
};

struct encoder {
	struct buffer whole, message, part;
	uint64_t string_count;
	VECTOR(const char *) objects; /* mapping N + 1 is of objects[N] */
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

static uint64_t mapping_of(struct encoder *encoder, const char *object)
{
	if (!*object)
		return 0;
	for (size_t i = encoder->objects.count; i; i--)
		if (!strcmp(encoder->objects.items[i - 1], object))
			return i;
	array_push(&encoder->objects, object);
	put_number(&encoder->message, MAPPING_ID, encoder->objects.count);
	put_number(&encoder->message, MAPPING_FILE, add_string(encoder, object));
	put_number(&encoder->message, MAPPING_HAS_FUNCTIONS, true);
	enclose(&encoder->whole, PROFILE_MAPPING, &encoder->message);
	return encoder->objects.count;
}

static void add_frame(struct encoder *encoder, const struct profile_frame *frame)
{
	uint64_t id = frame->number + 1ULL, mapping = mapping_of(encoder, frame->object);

	put_number(&encoder->message, FUNCTION_ID, id);
	put_number(&encoder->message, FUNCTION_NAME, add_string(encoder, frame->name));
	enclose(&encoder->whole, PROFILE_FUNCTION, &encoder->message);
	put_number(&encoder->message, LOCATION_ID, id);
	put_number(&encoder->message, LOCATION_MAPPING, mapping);
	put_number(&encoder->part, LINE_FUNCTION, id);
	enclose(&encoder->message, LOCATION_LINE, &encoder->part);
	enclose(&encoder->whole, PROFILE_LOCATION, &encoder->message);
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
	struct encoder encoder = { 0 };

	add_string(&encoder, "");
	if (profile->has_counts)
		add_sample_type(&encoder, count_name);
	add_sample_type(&encoder, profile->name);
	/* pprof takes the first mapping for the program. */
	vector_each(frame, &profile->frames)
		if (!strcmp((*frame)->name, "main") || !strcmp((*frame)->name, "main.main"))
			mapping_of(&encoder, (*frame)->object);
	vector_each(frame, &profile->frames)
		add_frame(&encoder, *frame);
	vector_each(node, &profile->nodes)
		if (node->own.value || node->own.count)
			add_sample(&encoder, profile, node);
	gzip(&encoder.whole, output);
	buffer_free(&encoder.whole);
	buffer_free(&encoder.message);
	buffer_free(&encoder.part);
	free(encoder.objects.items);
}
