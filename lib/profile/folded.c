// SPDX-License-Identifier: GPL-2.0-or-later
/* Folded stacks: a line for each, of its frames joined by ';', a space and its value. */
#include "lib/profile/profile.h"

#include <inttypes.h>
#include <string.h>

void write_folded(const struct profile *profile, struct buffer *output)
{
	AUTO_BUFFER struct buffer path = { 0 };
	VECTOR(size_t) lengths = { 0 }; /* of the path down to each depth */
	size_t depth = 0;

	array_push(&lengths, 0);
	for (uint32_t node = 0; (node = profile_next(profile, node, false, &depth));) {
		struct weight own = profile->nodes.items[node].own;
		size_t start = lengths.items[depth - 1];

		buffer_remove(&path, start, path.length - start);
		buffer_puts(&path, frame_of(profile, node)->name);
		buffer_putc(&path, ' ');
		/* The format has no escapes; FlameGraph's own tools make the same exchange. */
		for (char *next = path.bytes + start; (next = strchr(next, ';'));)
			*next = ':';
		if (own.value) {
			buffer_append(output, path.bytes, path.length);
			/* A difference has both values, as FlameGraph's tools expect. */
			if (profile->is_difference)
				buffer_printf(output, "%" PRIu64 " ", own.base);
			buffer_printf(output, "%" PRIu64 "\n", own.value - own.base);
		}
		path.bytes[path.length - 1] = ';';
		lengths.count = depth;
		array_push(&lengths, path.length);
	}
	free(lengths.items);
}
