// SPDX-License-Identifier: GPL-2.0-or-later
/* Both architectures are little-endian and have 64 bits, as the machine that builds for them does.
 */
#include "translator/module/symbol_versions.h"

#include <string.h>
#include <sys/param.h>

/* The kernel's struct modversion_info. A name that does not fit is left to the extended sections.
 */
static void append_fixed(struct buffer *section, const char *symbol, uint32_t crc)
{
	struct {
		uint64_t crc;
		char name[56];
	} record = { .crc = crc };

	if (strlen(symbol) >= sizeof(record.name))
		return;
	memcpy(record.name, symbol, strlen(symbol));
	buffer_append(section, &record, sizeof(record));
}

/* Ubuntu's: the record's size, the CRC, and the name, padded with NULs to a multiple of 4. */
static void append_variable(struct buffer *section, const char *symbol, uint32_t crc)
{
	size_t length = strlen(symbol), padded = roundup(length + 1, sizeof(uint32_t));
	const uint32_t header[2] = { sizeof(header) + padded, crc };

	buffer_append(section, header, sizeof(header));
	buffer_append(section, symbol, length);
	buffer_append(section, "\0\0\0", padded - length);
}

/* CONFIG_EXTENDED_MODVERSIONS keeps CRCs and names in two sections, in the same order. */
static void append_extended_crc(struct buffer *section, UNUSED const char *symbol, uint32_t crc)
{
	buffer_append(section, &crc, sizeof(crc));
}

static void append_extended_name(struct buffer *section, const char *symbol, UNUSED uint32_t crc)
{
	buffer_append(section, symbol, strlen(symbol) + 1);
}

const struct version_format version_formats[] = {
	{ "__versions", append_fixed },
	{ "__versions", append_variable },
	{ "__version_ext_crcs", append_extended_crc },
	{ "__version_ext_names", append_extended_name },
	{ 0 },
};

bool version_format_matches(const struct version_format *format, const void *section, size_t size,
			    const char *symbol, uint32_t crc)
{
	AUTO_BUFFER struct buffer record = { 0 };

	format->append(&record, symbol, crc);
	return size > 0 && memmem(section, size, record.bytes, record.length);
}
