/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The executable mappings of recently seen processes. They answer while a process's own are
 * locked, and after it is gone. Being told of every new mapping (watch.c) is what keeps them true,
 * so they exist only while that is so; otherwise each call here does nothing and finds nothing.
 */
#ifndef SPILE_KERNEL_STACKS_SPACES_H
#define SPILE_KERNEL_STACKS_SPACES_H

#include "objects.h"
#include "../arch/stack_host.h"

int sp_spaces_open(void);
void sp_spaces_close(void);

/* These three need mm's lock, which orders them against changes to the mappings. */
void sp_space_remember(const struct mm_struct *mm, pid_t pid, const struct sp_mapping *mapping);
void sp_space_forget(const struct mm_struct *mm, unsigned long start, unsigned long end);
/* True for the one caller that should now remember all of them. */
bool sp_space_claim_scan(const struct mm_struct *mm, pid_t pid);

bool sp_space_find(const struct mm_struct *mm, unsigned long address, struct sp_mapping *mapping);

/* For the collection of objects. Both may sleep. */
void sp_spaces_use_objects(void);
void sp_spaces_drop_dead_objects(void);

/*
 * Looks in every process, for an address that comes with none. `likely_pids` are tried first; the
 * others count only if they agree, since no name is better than a wrong one.
 */
bool sp_spaces_recall(unsigned long address, const pid_t likely_pids[2],
		      struct sp_mapping *mapping);

#endif
