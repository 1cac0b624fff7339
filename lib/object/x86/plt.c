// SPDX-License-Identifier: GPL-2.0-or-later
/* A PLT holds only pushes, jumps, moves of a constant and padding, whichever linker made it. */
#include "lib/object/x86/plt.h"

#include <string.h>

#include "lib/object/internal.h"

#define PUSH_CONSTANT 0x68
#define MOVE_CONSTANT 0xbb
#define JUMP 0xe9
#define INDIRECT 0xff
/* The ModRM bytes after INDIRECT. On i386, position-independent code has the GOT in %ebx. */
#define JUMP_THROUGH 0x25
#define JUMP_THROUGH_GOT 0xa3
#define PUSH_FROM 0x35
#define PUSH_FROM_GOT 0xb3

static uint64_t got_slot(const struct object *object, const uint8_t *jump, uint64_t address)
{
	int32_t displacement;

	memcpy(&displacement, jump + 2, sizeof(displacement));
	if (object->header.e_machine == EM_X86_64)
		return address + 6 + displacement;
	return (uint32_t)(jump[1] == JUMP_THROUGH_GOT ? object_dynamic_value(object, DT_PLTGOT)
						      : 0) +
	       (uint32_t)displacement;
}

/* A stub's jump may follow an ENDBR instruction and a BND prefix. */
static size_t stub_start(const uint8_t *code, size_t jump)
{
	if (jump >= 1 && code[jump - 1] == 0xf2)
		jump--;
	return jump >= 4 && !memcmp(code + jump - 4, "\xf3\x0f\x1e", 3) ? jump - 4 : jump;
}

void decode_x86_plt(const struct object *object, plt_pieces *pieces, uint64_t address,
		    const uint8_t *code, size_t size)
{
	struct plt_piece piece = { .start = address };

	for (size_t at = 0; at + 5 <= size;) {
		unsigned modrm = code[at] == INDIRECT && at + 6 <= size ? code[at + 1] : 0;
		int words_after = 0;

		if (modrm == PUSH_FROM || modrm == PUSH_FROM_GOT) {
			/* The stub that jumped here to be resolved has pushed its number. */
			piece.words = 1;
			words_after = 2;
		} else if (modrm == JUMP_THROUGH || modrm == JUMP_THROUGH_GOT) {
			piece.entry = address + stub_start(code, at);
			piece.got_slot = got_slot(object, code + at, address + at);
		} else if (code[at] == PUSH_CONSTANT) {
			words_after = 1;
		} else if (code[at] != JUMP) {
			at += code[at] == MOVE_CONSTANT ? 5 : 1;
			continue;
		}
		at += modrm ? 6 : 5;
		piece.end = address + at;
		array_push(pieces, piece);
		piece = (struct plt_piece){ .start = address + at, .words = words_after };
	}
}
