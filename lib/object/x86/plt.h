/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decodes one section of an x86-64 or i386 procedure linkage table. */
#ifndef SPILE_OBJECT_X86_PLT_H
#define SPILE_OBJECT_X86_PLT_H

#include "lib/object/plt.h"

void decode_x86_plt(const struct object *object, plt_pieces *pieces, uint64_t address,
		    const uint8_t *code, size_t size);

#endif
