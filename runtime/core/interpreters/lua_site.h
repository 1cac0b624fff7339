/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the walkers of PUC Lua and LuaJIT share. A Lua function has no name of its own, so it gets
 * the one that its caller used. A site's code is thus the function's prototype, and its extra word
 * the caller's, or 0. Its position holds the index of an instruction in each.
 */
#ifndef SPILE_CORE_INTERPRETERS_LUA_SITE_H
#define SPILE_CORE_INTERPRETERS_LUA_SITE_H

#include "guess.h"

#define SP_LUA_INSTRUCTION 4 /* bytes */
#define SP_LUA_STRING_TEXT 24

struct sp_lua_place {
	sp_u64 proto; /* 0 if this is not a Lua function */
	sp_u32 index; /* of the current instruction */
};

#define SP_LUA_NO_INDEX (~0U)
#define SP_LUA_NOWHERE ((struct sp_lua_place){ 0, SP_LUA_NO_INDEX })

/* Sets the index from the offset of the next instruction. False if that is beyond `count`. */
static inline bool sp_lua_locate(struct sp_lua_place *place, sp_u64 offset, sp_u32 count)
{
	const sp_u64 next = offset / SP_LUA_INSTRUCTION;

	if (next > count || offset % SP_LUA_INSTRUCTION)
		return false;
	place->index = next ? next - 1 : 0;
	return true;
}

static inline void sp_lua_add(struct sp_interp_walk *walk, struct sp_lua_place place,
			      struct sp_lua_place caller)
{
	if (place.proto)
		sp_interp_add(walk, &(struct sp_interp_site){
					    place.proto, (sp_u64)caller.index << 32 | place.index,
					    caller.index == SP_LUA_NO_INDEX ? 0 : caller.proto });
}

static inline struct sp_lua_place sp_lua_caller(const struct sp_interp_site *site)
{
	return (struct sp_lua_place){ site->extra, site->position >> 32 };
}

/* In lua_site.c. `source` is the text of the chunk's name. It names a function that has none. */
void sp_lua_finish_names(struct sp_interp_walk *walk, sp_u64 source, sp_u32 first_line);

#endif
