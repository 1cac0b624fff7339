/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The values that @entry carries from the entry of a call to its return. */
#ifndef SPILE_KERNEL_PROVIDERS_CALLS_H
#define SPILE_KERNEL_PROVIDERS_CALLS_H

#include "../provider.h"
#include <spile/providers/pairing.h>

#define SP_INLINE_NUMBERS 2

/* Zero-filled is empty. The entry handler fills it, through sp_event.saved. */
struct sp_saved_values {
	/* Most probes save only a number or two, which need no allocation. */
	sp_long numbers[SP_INLINE_NUMBERS];
	unsigned long has_number; /* a bit for each */
	struct sp_saved_value *others;
};

/* False if the entry handler stopped before it saved anything, which has been counted. */
static inline bool sp_has_saved_values(const struct sp_saved_values *saved)
{
	return saved->has_number || saved->others;
}

/* Makes a copy of `saved` an owner too, which must then forget its values as well. */
void sp_share_saved_values(const struct sp_saved_values *saved);
void sp_free_other_values(struct sp_saved_values *saved);

static __always_inline void sp_forget_saved_values(struct sp_saved_values *saved)
{
	saved->has_number = 0;
	if (unlikely(saved->others))
		sp_free_other_values(saved);
}

/* The entry handler that is paired with `point`, a member of `group`; or NULL. */
const struct sp_probe *sp_entry_probe(const struct sp_probe_group *group, const void *point,
				      size_t point_size);

#endif
