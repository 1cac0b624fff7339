/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decodes UTF-8, for the module and for the programs, whatever their locale is. */
#ifndef SPILE_FORMATS_UTF8_H
#define SPILE_FORMATS_UTF8_H

#include "formats/types.h"

/* The size of the multi-byte character at the start of `bytes`, or 0 if there is none. */
static inline sp_u32 sp_decode_utf8(const sp_u8 *bytes, sp_u32 available, sp_u32 *code_point)
{
	static const sp_u32 least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	sp_u32 size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;

	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || size > available)
		return 0;
	*code_point = bytes[0] & 0x7f >> size;
	for (sp_u32 i = 1; i < size; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*code_point = *code_point << 6 | (bytes[i] & 0x3f);
	}
	/* Surrogates, overlong forms and numbers past Unicode's last are not valid. */
	if (*code_point >= 0xd800 && *code_point <= 0xdfff)
		return 0;
	return *code_point >= least[size] && *code_point <= 0x10ffff ? size : 0;
}

#endif
