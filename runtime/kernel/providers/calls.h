/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The values that @entry carries from the entry of a call to its return. */
#ifndef SPILE_KERNEL_PROVIDERS_CALLS_H
#define SPILE_KERNEL_PROVIDERS_CALLS_H

#include "../provider.h"
#include <spile/providers/pairing.h>

/* A list of values. The entry handler creates it, through sp_event.call. */
struct sp_call {
	struct sp_call *next_value;
	u32 size; /* as allocated */
	u32 slot;
	sp_long number;
	sp_string text;

	/* In the first value only. */
	atomic_t other_owners; /* a forked child shares its parent's values */

	char bytes[];
};

/* Both accept NULL. A share needs a free of its own. */
void sp_call_share(struct sp_call *call);
void sp_call_free(struct sp_call *call);

/* The entry handler that is paired with `point`, a member of `group`; or NULL. */
const struct sp_probe *sp_entry_probe(const struct sp_probe_group *group, const void *point,
				      size_t point_size);

#endif
