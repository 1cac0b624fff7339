/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The sections in which a module lists the CRC of each symbol that it imports. */
#ifndef SPILE_MODULE_SYMBOL_VERSIONS_H
#define SPILE_MODULE_SYMBOL_VERSIONS_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/util/buffer.h"

struct version_format {
	const char *section;
	void (*append)(struct buffer *section, const char *symbol, uint32_t crc);
};

/* Ends with a row of zeros. A section has two rows if kernels differ on its format. */
extern const struct version_format version_formats[];

/* Whether the section lists the symbol in this format. */
bool version_format_matches(const struct version_format *format, const void *section, size_t size,
			    const char *symbol, uint32_t crc);

#endif
