// SPDX-License-Identifier: GPL-2.0-or-later
/* Recognises a compressed stream by its first bytes and hands it to its library. */
#include "lib/util/decompress.h"

#include <endian.h>
#include <limits.h>
#include <lz4.h>
#include <lzma.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

/* The legacy LZ4 format fixes this size for its blocks. */
#define STEP (8 << 20)
#define PLAIN_MAX (2UL << 30)

static bool from_gzip(const uint8_t *bytes, size_t size, struct buffer *plain)
{
	z_stream stream = { .next_in = (uint8_t *)bytes, .avail_in = size };
	int result = inflateInit2(&stream, 16 + MAX_WBITS);

	while (result == Z_OK && plain->length < PLAIN_MAX) {
		stream.next_out = (uint8_t *)buffer_reserve(plain, STEP);
		stream.avail_out = STEP;
		result = inflate(&stream, Z_NO_FLUSH);
		buffer_resize(plain, plain->length + STEP - stream.avail_out);
	}
	inflateEnd(&stream);
	return result == Z_STREAM_END;
}

static bool from_xz(const uint8_t *bytes, size_t size, struct buffer *plain)
{
	lzma_stream stream = { .next_in = bytes, .avail_in = size };
	lzma_ret result = lzma_stream_decoder(&stream, PLAIN_MAX, 0);

	while (result == LZMA_OK && plain->length < PLAIN_MAX) {
		stream.next_out = (uint8_t *)buffer_reserve(plain, STEP);
		stream.avail_out = STEP;
		result = lzma_code(&stream, LZMA_FINISH);
		buffer_resize(plain, plain->length + STEP - stream.avail_out);
	}
	lzma_end(&stream);
	return result == LZMA_STREAM_END;
}

static bool from_zstd(const uint8_t *bytes, size_t size, struct buffer *plain)
{
	ZSTD_DStream *stream = ZSTD_createDStream();
	ZSTD_inBuffer input = { .src = bytes, .size = size };
	size_t wanted = 1;

	if (!stream)
		out_of_memory();
	while (wanted != 0 && !ZSTD_isError(wanted) && plain->length < PLAIN_MAX) {
		ZSTD_outBuffer output = { .dst = buffer_reserve(plain, STEP), .size = STEP };

		wanted = ZSTD_decompressStream(stream, &output, &input);
		buffer_resize(plain, plain->length + output.pos);
		if (input.pos == input.size && output.pos < output.size)
			break;
	}
	ZSTD_freeDStream(stream);
	return wanted == 0;
}

/* After the magic number, each block follows its length. Nothing marks the end. */
static bool from_legacy_lz4(const uint8_t *bytes, size_t size, struct buffer *plain)
{
	uint32_t length;

	for (size_t offset = sizeof(length); size - offset > sizeof(length); offset += length) {
		memcpy(&length, bytes + offset, sizeof(length));
		length = le32toh(length);
		offset += sizeof(length);
		if (length > size - offset || plain->length >= PLAIN_MAX)
			return false;

		int count = LZ4_decompress_safe((const char *)bytes + offset,
						buffer_reserve(plain, STEP), (int)length, STEP);

		if (count < 0)
			return false;
		buffer_resize(plain, plain->length + count);
	}
	return true;
}

bool decompress(const void *bytes, size_t size, struct buffer *plain)
{
	static const struct {
		const char *magic;
		bool (*decode)(const uint8_t *bytes, size_t size, struct buffer *plain);
	} formats[] = {
		{ "\x1f\x8b", from_gzip },
		{ "\xfd\x37zXZ", from_xz },
		{ "\x28\xb5\x2f\xfd", from_zstd },
		{ "\x02\x21\x4c\x18", from_legacy_lz4 },
	};

	for (size_t i = 0; i < COUNT_OF(formats) && size <= INT_MAX; i++) {
		size_t length = strlen(formats[i].magic);

		if (size >= length && memcmp(bytes, formats[i].magic, length) == 0)
			return formats[i].decode(bytes, size, plain);
	}
	return false;
}
