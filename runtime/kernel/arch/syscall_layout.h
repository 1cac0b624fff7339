/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the architectures' tables of system calls share. */
#ifndef SPILE_KERNEL_ARCH_SYSCALL_LAYOUT_H
#define SPILE_KERNEL_ARCH_SYSCALL_LAYOUT_H

#include <linux/nospec.h>

#include "syscalls.h"

#define N(name) SP_SYSCALL_##name

/* The traced task chooses the index. One beyond the table gives zeros. */
#define LOOK_UP(table, index)                                                                      \
	((unsigned long)(index) < ARRAY_SIZE(table)                                                \
		 ? table[array_index_nospec((unsigned long)(index), ARRAY_SIZE(table))]            \
		 : (typeof(table[0])){ 0 })

/* How a 32-bit call's arguments differ from those of its row. Higher bits are the table's own. */
#define PAIR(argument) BIT(argument) /* it takes two registers, the low half first */
#define TIME64 BIT(6)
#define TLS_FIRST BIT(7) /* the fourth and fifth change places */
#define ID16 BIT(15)	 /* user and group IDs have 16 bits */

/* `words` has room for every argument to be a pair. */
static inline void sp_join_compat_arguments(struct sp_syscall *call, unsigned int layout,
					    u32 *words)
{
	const u8 *formats = sp_syscalls[call->row].formats;

	if (layout & TLS_FIRST)
		swap(words[3], words[4]);
	for (unsigned int i = 0; i < SP_SYSCALL_ARGUMENTS; i++) {
		call->arguments[i] = *words++;
		/* preadv() and its kin list the high half as an argument of its own. */
		if (layout & PAIR(i) && formats[i + 1] == SP_FORMAT_UNUSED)
			call->arguments[i] |= (u64)*words << 32;
		else if (layout & PAIR(i))
			call->arguments[i] |= (u64)*words++ << 32;
		else if (formats[i] == SP_FORMAT_LONG || formats[i] == SP_FORMAT_PTRACE_REQUEST)
			call->arguments[i] = (s32)call->arguments[i];
		else if (formats[i] == SP_FORMAT_ID && (layout & ID16))
			call->arguments[i] = (u16)words[-1] == U16_MAX ? U32_MAX : (u16)words[-1];
	}
	call->word_size = sizeof(u32);
	call->time_size = layout & TIME64 ? sizeof(u64) : sizeof(u32);
	call->has_short_ids = layout & ID16;
	call->is_rearranged = layout & ~(TIME64 | ID16);
}

#endif
