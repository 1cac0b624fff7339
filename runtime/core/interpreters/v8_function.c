// SPDX-License-Identifier: GPL-2.0-or-later
/* Names a V8 frame: its function, its script and its line. */
#include "v8.h"

#define SHARED_NUMBER 4 /* follows the flags, and counts the functions of a script */
#define SCRIPT_NAME 16
#define DEBUG_INFO_SCRIPT 24

#define SCOPE_LOCAL_COUNT 24
#define MAX_LISTED_LOCALS 74 /* the names of more are in one hash table */
#define HAS_CLASS_VARIABLE 0x400
#define HAS_FUNCTION_NAME 0x3000
#define HAS_INFERRED_NAME 0x4000

/* A ScopeInfo has the names of its locals, their properties, and then some optional parts. */
static void put_scope_name(struct sp_interp_walk *walk, sp_u64 scope)
{
	const sp_u32 flags =
		sp_interp_integer(walk, scope + sp_v8_constant(walk, SP_V8_SCOPE_FLAGS), 4);
	const sp_u64 locals = (sp_u32)sp_v8_integer_at(walk, scope + SCOPE_LOCAL_COUNT);
	const sp_u64 index = sp_v8_constant(walk, SP_V8_SCOPE_FIRST_VARIABLE) +
			     (locals > MAX_LISTED_LOCALS ? 1 : locals) + locals +
			     !!(flags & HAS_CLASS_VARIABLE);
	sp_u64 part = scope + (1 + index) * SP_WORD;

	if (flags & HAS_FUNCTION_NAME) {
		sp_v8_put_string(walk, &walk->function, sp_v8_object_at(walk, part));
		part += 2ULL * SP_WORD;
	}
	if (flags & HAS_INFERRED_NAME && !walk->function.length)
		sp_v8_put_string(walk, &walk->function, sp_v8_object_at(walk, part));
}

static void put_name(struct sp_interp_walk *walk, struct sp_v8_object shared)
{
	const struct sp_v8_object name = sp_v8_field(walk, shared, SP_V8_SHARED_NAME);

	if (sp_v8_is(walk, name, SP_V8_SCOPE_INFO))
		put_scope_name(walk, name.address);
	else
		sp_v8_put_string(walk, &walk->function, name);
	if (!walk->function.length)
		sp_interp_put(&walk->function, "(anonymous)");
}

bool sp_v8_describe(struct sp_interp_walk *walk, const struct sp_interp_site *site)
{
	struct sp_v8_object script;
	struct sp_v8_place place;

	if (!sp_v8_locate(walk, site, &place) ||
	    !sp_interp_check(walk, sp_v8_is(walk, place.shared, SP_V8_SHARED)))
		return false;
	put_name(walk, place.shared);
	script = sp_v8_field(walk, place.shared, SP_V8_SHARED_SCRIPT);
	if (sp_v8_is(walk, script, SP_V8_DEBUG_INFO))
		script = sp_v8_object_at(walk, script.address + DEBUG_INFO_SCRIPT);
	/* A built-in function has none. */
	if (!sp_v8_is(walk, script, SP_V8_SCRIPT))
		return true;
	/* With the script's ID, this stands for the tables that gave the position. */
	sp_interp_integer(
		walk,
		place.shared.address + sp_v8_constant(walk, SP_V8_SHARED_FLAGS) + SHARED_NUMBER, 4);
	sp_interp_share_rest(walk);
	sp_v8_put_string(walk, &walk->file, sp_v8_object_at(walk, script.address + SCRIPT_NAME));
	if (!walk->file.length)
		sp_interp_put(&walk->file, "<anonymous>");
	/* A frame that has no words is not cached. */
	if (!sp_v8_find_line(walk, script, place.position))
		sp_interp_forget_reads(walk, 0);
	return true;
}
