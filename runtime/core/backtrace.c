// SPDX-License-Identifier: GPL-2.0-or-later
/* References to backtraces, and their text. Every script with strings links this, and no more. */
#include "backtrace_store.h"

sp_u32 sp_last_formatted_pid;

void sp_store_entry_get(struct sp_store_entry *entry)
{
	int seen = __atomic_load_n(&entry->references, __ATOMIC_RELAXED);

	while (!__atomic_compare_exchange_n(&entry->references, &seen,
					    seen == SP_ENTRY_DYING ? 1 : seen + 1, true,
					    __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
		;
}

void sp_store_entry_drop(struct sp_store_entry *entry)
{
	__atomic_fetch_sub(&entry->references, 1, __ATOMIC_SEQ_CST);
}

void sp_backtrace_get(struct sp_backtrace *backtrace)
{
	sp_store_entry_get(&backtrace->entry);
}

void sp_backtrace_drop(struct sp_backtrace *backtrace)
{
	sp_store_entry_drop(&backtrace->entry);
}

sp_u32 sp_addresses_text(const sp_u64 *addresses, sp_u32 count, char *text, sp_u32 capacity)
{
	sp_u32 length = 0, i;

	for (i = 0; i < count; i++) {
		sp_u32 digits = (67 - __builtin_clzll(addresses[i] | 1)) / 4;

		if (digits + 3 > capacity - length)
			break;
		text[length++] = '0';
		text[length++] = 'x';
		while (digits--)
			text[length++] = "0123456789abcdef"[(addresses[i] >> (4 * digits)) & 0xf];
		text[length++] = ' ';
	}
	return length;
}

sp_u32 sp_backtrace_text(const struct sp_backtrace *backtrace, char *text, sp_u32 capacity)
{
	const struct sp_frames *frames = backtrace->frames;
	sp_u32 length = 0, added;

	__atomic_store_n(&sp_last_formatted_pid, backtrace->origin.pid, __ATOMIC_RELAXED);
	for (sp_u32 i = 0; i < frames->depth; i++) {
		if (!sp_is_native_frame(&frames->frames[i]))
			continue;
		added = sp_addresses_text(&backtrace->addresses[i], 1, text + length,
					  capacity - length);
		if (!added)
			break;
		length += added;
	}
	return length;
}
