/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the two halves of PUC Lua's walker share. */
#ifndef SPILE_CORE_INTERPRETERS_LUA_H
#define SPILE_CORE_INTERPRETERS_LUA_H

#include "lua_site.h"
#include "formats/interpreters/lua.h"

#define SP_LUA_OBJECT_TYPE 8
#define SP_LUA_VALUE_TYPE 8
#define SP_LUA_VALUE_SIZE 16ULL

bool sp_lua_describe(struct sp_interp_walk *walk, const struct sp_interp_site *site);

#endif
