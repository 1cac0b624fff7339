// SPDX-License-Identifier: GPL-2.0-or-later
/* Each format, whole, cut short, and followed by the length that a kernel image appends. */
#include "lib/util/decompress.h"

#include <lz4.h>
#include <lzma.h>
#include <stdint.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "testsuite/unit/check.h"

static const char plain[] = "a kernel, a kernel, a kernel, and its modules";
static uint8_t packed[1024];

static void check_stream(size_t size)
{
	AUTO_BUFFER struct buffer result = { 0 };

	CHECK(decompress(packed, size + sizeof(uint32_t), &result));
	CHECK_EQUAL(result.length, sizeof(plain));
	CHECK_TEXT(buffer_text(&result), plain);
	CHECK(!decompress(packed, size - 1, &result));
	CHECK(!decompress(packed + 1, size - 1, &result));
}

TEST(gzip)
{
	z_stream stream = { .next_in = (uint8_t *)plain,
			    .avail_in = sizeof(plain),
			    .next_out = packed,
			    .avail_out = sizeof(packed) };

	CHECK(deflateInit2(&stream, 6, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY) == Z_OK);
	CHECK(deflate(&stream, Z_FINISH) == Z_STREAM_END);
	check_stream(stream.total_out);
	deflateEnd(&stream);
}

TEST(xz)
{
	size_t size = 0;

	CHECK(lzma_easy_buffer_encode(1, LZMA_CHECK_CRC32, NULL, (const uint8_t *)plain,
				      sizeof(plain), packed, &size, sizeof(packed)) == LZMA_OK);
	check_stream(size);
}

TEST(zstd)
{
	check_stream(ZSTD_compress(packed, sizeof(packed), plain, sizeof(plain), 1));
}

TEST(legacy_lz4)
{
	uint32_t header[2] = { 0x184c2102 };

	header[1] = LZ4_compress_default(plain, (char *)packed + sizeof(header), sizeof(plain),
					 sizeof(packed) - sizeof(header));
	memcpy(packed, header, sizeof(header));
	check_stream(sizeof(header) + header[1]);
}
