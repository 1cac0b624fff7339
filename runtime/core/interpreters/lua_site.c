// SPDX-License-Identifier: GPL-2.0-or-later
/* Names a Lua function by where it was defined. */
#include "lua_site.h"

#define QUOTED_BYTES 40

/* A chunk that was loaded from a string has that string as its name. */
static void quote_source(struct sp_interp_walk *walk, sp_u64 source)
{
	struct sp_interp_cursor text = { .address = source, .left = QUOTED_BYTES + 1 };
	sp_u8 byte;

	sp_interp_put(&walk->file, "[string \"");
	while ((byte = sp_interp_next_byte(walk, &text)) && byte != '\n' && text.left)
		sp_interp_put_byte(&walk->file, byte);
	sp_interp_put(&walk->file, byte ? "...\"]" : "\"]");
}

void sp_lua_finish_names(struct sp_interp_walk *walk, sp_u64 source, sp_u32 first_line)
{
	sp_u8 kind;

	if (!walk->function.length && !first_line) {
		sp_interp_put(&walk->function, "main chunk");
	} else if (!walk->function.length) {
		sp_interp_put(&walk->function, "<function:");
		sp_interp_put_number(&walk->function, first_line);
		sp_interp_put(&walk->function, ">");
	}
	if (!source)
		return;
	sp_interp_share_rest(walk);
	kind = sp_interp_integer(walk, source, 1);
	if (kind == '@' || kind == '=')
		sp_interp_copy_string(walk, &walk->file, source + 1);
	else
		quote_source(walk, source);
}
