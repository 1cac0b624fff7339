// SPDX-License-Identifier: GPL-2.0-or-later
/* Strings in globals and arrays. Only these need the allocator. */
#include <spile/strings.h>

#include "backtrace.h"
#include "base/bytes.h"
#include "base/platform.h"

/* A stored string is rewritten in place while its length stays within one multiple of this. */
#define STORAGE_UNIT 16

static sp_size storage_size(sp_string string)
{
	return sp_round_up(string.length, STORAGE_UNIT);
}

bool sp_store_string(struct sp_context *c, sp_string *slot, sp_string value)
{
	sp_string old = *slot;

	if (value.stack) {
		sp_backtrace_get(value.backtrace);
		*slot = value;
	} else if (!value.length) {
		*slot = SP_EMPTY;
	} else if (storage_size(value) == storage_size(old)) {
		memmove((char *)old.bytes, value.bytes, value.length);
		slot->length = value.length;
		return true;
	} else {
		char *bytes = sp_alloc(c, storage_size(value));

		if (!bytes)
			return false;
		memcpy(bytes, value.bytes, value.length);
		*slot = SP_BYTES(bytes, value.length);
	}
	if (old.stack)
		sp_backtrace_drop(old.backtrace);
	else if (old.length)
		sp_free((char *)old.bytes, storage_size(old));
	return true;
}
