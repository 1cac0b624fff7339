// SPDX-License-Identifier: GPL-2.0-or-later
/* A set-associative cache of address spaces. Readers take no lock and never retry. */
#include <linux/vmalloc.h>

#include "spaces.h"
#include "../arch/stacks.h"

#define SETS 128
#define WAYS 4
#define MAPPINGS 96

struct space {
	u64 id; /* 0 if unused */
	unsigned long used_at;
	pid_t pid;
	u32 count, next_victim;
	bool is_scanned;
	struct sp_mapping *mappings;
};

struct set {
	struct sp_spinlock lock;
	u32 sequence;  /* odd during a change */
	bool is_stale; /* it missed a change, and must be emptied before its next use */
	struct space spaces[WAYS];
};

static struct set *sets;
static struct sp_mapping *all_mappings;

int sp_spaces_open(void)
{
	struct set *empty = vzalloc(SETS * sizeof(*empty));
	u32 i;

	all_mappings = vmalloc(SETS * WAYS * MAPPINGS * sizeof(*all_mappings));
	if (!empty || !all_mappings) {
		vfree(empty);
		sp_spaces_close();
		return -ENOMEM;
	}
	for (i = 0; i < SETS * WAYS; i++)
		empty[i / WAYS].spaces[i % WAYS].mappings = &all_mappings[i * MAPPINGS];
	/* Pairs with set_of(). */
	smp_store_release(&sets, empty);
	return 0;
}

void sp_spaces_close(void)
{
	vfree(sets);
	vfree(all_mappings);
	sets = NULL;
	all_mappings = NULL;
}

static inline struct set *set_of(const struct mm_struct *mm)
{
	/* Pairs with sp_spaces_open(). */
	struct set *all = smp_load_acquire(&sets);

	return all && sp_address_space_id(mm) ? &all[sp_address_space_id(mm) % SETS] : NULL;
}

static inline struct space *find_space(struct set *set, const struct mm_struct *mm)
{
	u32 i;

	for (i = 0; i < WAYS; i++)
		if (READ_ONCE(set->spaces[i].id) == sp_address_space_id(mm))
			return &set->spaces[i];
	return NULL;
}

static struct space *make_space(struct set *set, const struct mm_struct *mm, pid_t pid)
{
	struct space *space = find_space(set, mm);
	u32 i;

	if (space)
		return space;
	space = set->spaces;
	for (i = 1; i < WAYS && space->id; i++)
		if (!set->spaces[i].id || time_before(set->spaces[i].used_at, space->used_at))
			space = &set->spaces[i];
	*space = (struct space){ .id = sp_address_space_id(mm),
				 .used_at = jiffies,
				 .pid = pid,
				 .mappings = space->mappings };
	return space;
}

static bool begin_change(struct set *set)
{
	u32 i;

	if (!set)
		return false;
	if (!sp_spin_lock(&set->lock)) {
		WRITE_ONCE(set->is_stale, true);
		return false;
	}
	WRITE_ONCE(set->sequence, set->sequence + 1);
	/* Pairs with search(). */
	smp_wmb();
	if (xchg(&set->is_stale, false))
		for (i = 0; i < WAYS; i++)
			set->spaces[i].id = 0;
	return true;
}

static void end_change(struct set *set)
{
	/* Pairs with search(). */
	smp_store_release(&set->sequence, set->sequence + 1);
	sp_spin_unlock(&set->lock);
}

/* Generated code is mapped and protected piece by piece, so its ranges are joined. */
static void remove_overlaps(struct space *space, struct sp_mapping *new, bool joins)
{
	const unsigned long start = new->start, end = new->end;
	u32 i, kept = 0;

	for (i = 0; i < space->count; i++) {
		const struct sp_mapping *old = &space->mappings[i];

		if (old->end <= start || old->start >= end) {
			space->mappings[kept++] = *old;
		} else if (joins && !old->object) {
			new->start = min(new->start, old->start);
			new->end = max(new->end, old->end);
		}
	}
	space->count = kept;
}

static struct sp_mapping *make_room(struct space *space)
{
	u32 i;

	if (space->count < MAPPINGS)
		return &space->mappings[space->count++];
	for (i = 0; i < MAPPINGS; i++)
		if (!space->mappings[i].object)
			return &space->mappings[i];
	return &space->mappings[space->next_victim++ % MAPPINGS];
}

void sp_space_remember(const struct mm_struct *mm, pid_t pid, const struct sp_mapping *mapping)
{
	struct set *set = set_of(mm);
	struct sp_mapping new = *mapping;
	struct space *space;

	if (!begin_change(set))
		return;
	space = make_space(set, mm, pid);
	remove_overlaps(space, &new, !new.object);
	if (new.object != sp_object(SP_UNKNOWN_OBJECT))
		*make_room(space) = new;
	end_change(set);
}

void sp_space_forget(const struct mm_struct *mm, unsigned long start, unsigned long end)
{
	struct sp_mapping range = { .start = start, .end = end };
	struct set *set = set_of(mm);
	struct space *space;

	if (!set || !find_space(set, mm) || !begin_change(set))
		return;
	space = find_space(set, mm);
	if (space)
		remove_overlaps(space, &range, false);
	end_change(set);
}

bool sp_space_claim_scan(const struct mm_struct *mm, pid_t pid)
{
	struct set *set = set_of(mm);
	struct space *space;
	bool claimed;

	if (!begin_change(set))
		return false;
	space = make_space(set, mm, pid);
	claimed = !space->is_scanned;
	space->is_scanned = true;
	end_change(set);
	return claimed;
}

/* A set that is busy is emptied instead. */
static void keep_mappings_if(bool (*is_wanted)(struct sp_object *object))
{
	struct set *set;
	struct space *space;
	u32 i, kept;

	for (set = sets; set && set < sets + SETS; set++) {
		if (!begin_change(set))
			continue;
		for (space = set->spaces; space < set->spaces + WAYS; space++) {
			for (i = kept = 0; space->id && i < space->count; i++)
				if (!space->mappings[i].object ||
				    is_wanted(space->mappings[i].object))
					space->mappings[kept++] = space->mappings[i];
			space->count = kept;
		}
		end_change(set);
	}
}

static bool is_alive(struct sp_object *object)
{
	return READ_ONCE(object->state) != SP_OBJECT_DEAD;
}

void sp_spaces_use_objects(void)
{
	keep_mappings_if(sp_object_use);
}

void sp_spaces_drop_dead_objects(void)
{
	keep_mappings_if(is_alive);
}

/* `sequence` is the set's from before the space was chosen. */
static __always_inline bool search(const struct set *set, u32 sequence, const struct space *space,
				   unsigned long address, struct sp_mapping *mapping)
{
	const struct sp_mapping *at = space->mappings, *end = at + READ_ONCE(space->count);

	while (at < end && (address < at->start || address >= at->end))
		at++;
	if (at == end)
		return false;
	*mapping = *at;
	/* Pairs with begin_change() and end_change(). */
	smp_rmb();
	return !(sequence & 1) && READ_ONCE(set->sequence) == sequence &&
	       !READ_ONCE(set->is_stale) && (!mapping->object || sp_object_use(mapping->object));
}

bool sp_space_find(const struct mm_struct *mm, unsigned long address, struct sp_mapping *mapping)
{
	struct set *set = set_of(mm);
	struct space *space;
	u32 sequence;

	if (!set)
		return false;
	/* Pairs with end_change(). */
	sequence = smp_load_acquire(&set->sequence);
	space = find_space(set, mm);
	if (!space)
		return false;
	if (READ_ONCE(space->used_at) != jiffies)
		WRITE_ONCE(space->used_at, jiffies);
	return search(set, sequence, space, address, mapping);
}

static bool same_place(const struct sp_mapping *left, const struct sp_mapping *right)
{
	return left->object == right->object &&
	       left->start - left->offset == right->start - right->offset;
}

/* Among the spaces of `pid`, or of all processes if that is 0. */
static bool recall(unsigned long address, pid_t pid, struct sp_mapping *mapping)
{
	bool found = false;
	u32 i;

	for (i = 0; i < SETS * WAYS; i++) {
		const struct set *set = &sets[i / WAYS];
		const struct space *space = &set->spaces[i % WAYS];
		/* Pairs with end_change(). */
		u32 sequence = smp_load_acquire(&set->sequence);
		struct sp_mapping candidate;

		if (!space->id || (pid && space->pid != pid) ||
		    !search(set, sequence, space, address, &candidate))
			continue;
		if (found && !same_place(mapping, &candidate))
			return false;
		*mapping = candidate;
		found = true;
	}
	return found;
}

bool sp_spaces_recall(unsigned long address, const pid_t likely_pids[2], struct sp_mapping *mapping)
{
	/* Pairs with sp_spaces_open(). */
	if (!smp_load_acquire(&sets))
		return false;
	return (likely_pids[0] && recall(address, likely_pids[0], mapping)) ||
	       (likely_pids[1] && recall(address, likely_pids[1], mapping)) ||
	       recall(address, 0, mapping);
}
