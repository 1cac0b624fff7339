// SPDX-License-Identifier: GPL-2.0-or-later
/* An object's identity is unchanged by a move or a copy, and changes with its code. */
#include "lib/object/identity.h"

#include "lib/util/cache.h"

void object_identity(const struct object *object, struct buffer *identity)
{
	const struct build_id *build_id = object_build_id(object);
	struct cache_key digest = { 0 };
	size_t size = 0;
	const char *bytes;

	if (build_id->size) {
		buffer_append(identity, build_id->bytes, build_id->size);
		return;
	}
	bytes = elf_rawfile(object_elf(object), &size);
	cache_key_add(&digest, bytes, size);
	buffer_append(identity, &digest, sizeof(digest));
}
