// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A set-associative cache of address spaces, each with a sorted array of mappings.
 *
 * Each set has a spinlock for writers and a sequence count for readers. Readers may run in NMI, so
 * they never retry: a concurrent write makes the lookup miss. A writer that cannot get the lock
 * marks the set stale, and the next one empties it. Arrays are freed only when the cache is closed.
 */
#include <linux/vmalloc.h>

#include "vma_cache.h"
#include "../arch/stacks.h"
#include "../kvalloc.h"

#define SETS 128
#define WAYS 8
#define INITIAL_CAPACITY 64
#define GROWTH_FACTOR 4
#define MAX_CAPACITY 16384
#define MAX_GROWN_BYTES (32 << 20)

struct mapping_array {
	struct llist_node grown;
	u32 capacity, count;
	struct sp_mapping entries[]; /* disjoint, in order of address */
};

struct cached_mm {
	u64 id; /* 0 if the way is free */
	struct mapping_array *mappings;
	unsigned long used_at; /* in jiffies */
	pid_t pid;
	bool is_scanned;
};

struct set {
	struct sp_spinlock lock;
	u32 sequence; /* odd during a write */
	bool is_stale;
	struct cached_mm ways[WAYS];
};

static struct set *sets;
static void *initial_arrays;
static LLIST_HEAD(grown_arrays);
static atomic_long_t grown_bytes;

static size_t array_size_for(u32 capacity)
{
	return sizeof(struct mapping_array) + capacity * sizeof(struct sp_mapping);
}

int sp_vma_cache_open(void)
{
	const size_t size = array_size_for(INITIAL_CAPACITY);
	struct set *empty = vzalloc(SETS * sizeof(*empty));

	initial_arrays = vmalloc(SETS * WAYS * size);
	if (!empty || !initial_arrays) {
		vfree(empty);
		sp_vma_cache_close();
		return -ENOMEM;
	}
	for (u32 i = 0; i < SETS * WAYS; i++) {
		struct mapping_array *array = initial_arrays + i * size;

		*array = (struct mapping_array){ .capacity = INITIAL_CAPACITY };
		empty[i / WAYS].ways[i % WAYS].mappings = array;
	}
	/* Pairs with set_of(). */
	smp_store_release(&sets, empty);
	return 0;
}

void sp_vma_cache_close(void)
{
	struct mapping_array *array, *next;

	llist_for_each_entry_safe(array, next, llist_del_all(&grown_arrays), grown)
		kvfree(array);
	vfree(sets);
	vfree(initial_arrays);
	sets = NULL;
	initial_arrays = NULL;
}

static inline struct set *set_of(u64 mm_id)
{
	/* Pairs with sp_vma_cache_open(). */
	struct set *all = smp_load_acquire(&sets);

	return all && mm_id ? &all[mm_id % SETS] : NULL;
}

static inline struct cached_mm *find_way(struct set *set, u64 mm_id)
{
	for (u32 i = 0; i < WAYS; i++)
		if (READ_ONCE(set->ways[i].id) == mm_id)
			return &set->ways[i];
	return NULL;
}

static struct cached_mm *evict_oldest(struct set *set, u64 mm_id, pid_t pid)
{
	struct cached_mm *way = set->ways;

	for (u32 i = 1; i < WAYS && way->id; i++)
		if (!set->ways[i].id || time_before(set->ways[i].used_at, way->used_at))
			way = &set->ways[i];
	way->id = mm_id;
	way->mappings->count = 0;
	way->used_at = jiffies;
	way->pid = pid;
	way->is_scanned = false;
	return way;
}

static bool write_begin(struct set *set)
{
	if (!sp_spin_lock(&set->lock)) {
		WRITE_ONCE(set->is_stale, true);
		return false;
	}
	WRITE_ONCE(set->sequence, set->sequence + 1);
	/* Pairs with search(). */
	smp_wmb();
	if (xchg(&set->is_stale, false))
		for (u32 i = 0; i < WAYS; i++)
			set->ways[i].id = 0;
	return true;
}

static void write_end(struct set *set)
{
	/* Pairs with search(). */
	smp_store_release(&set->sequence, set->sequence + 1);
	sp_spin_unlock(&set->lock);
}

/* Begins a write if `mm` is in the cache. The caller ends it if the result is not NULL. */
static struct cached_mm *write_begin_if_cached(const struct mm_struct *mm, struct set **set)
{
	const u64 mm_id = sp_address_space_id(&mm->context);
	struct cached_mm *way;

	*set = set_of(mm_id);
	if (!*set || !find_way(*set, mm_id) || !write_begin(*set))
		return NULL;
	way = find_way(*set, mm_id);
	if (!way)
		write_end(*set);
	return way;
}

/* The index of the first entry that ends above `address`, or `count`. */
static __always_inline u32 lower_bound(const struct mapping_array *array, u32 count,
				       unsigned long address)
{
	u32 low = 0;

	while (low < count) {
		u32 middle = (low + count) / 2;

		if (array->entries[middle].end <= address)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

/* Replaces the entries that overlap `range` with it, or only removes them. */
static void replace_range(struct mapping_array *array, struct sp_mapping range, bool inserts)
{
	struct sp_mapping *entries = array->entries;
	u32 first = lower_bound(array, array->count, range.start), last = first;

	while (last < array->count && entries[last].start < range.end)
		last++;
	/* A JIT changes the protection of its code piece by piece, so those ranges are merged. */
	if (inserts && !range.object && first < last) {
		if (!entries[first].object)
			range.start = min(range.start, entries[first].start);
		if (!entries[last - 1].object)
			range.end = max(range.end, entries[last - 1].end);
	}
	/* A full array gives up a neighbour. */
	if (inserts && first == last && array->count == array->capacity) {
		if (first)
			first--;
		else
			last++;
	}
	if (first + inserts != last)
		memmove(&entries[first + inserts], &entries[last],
			(array->count - last) * sizeof(*entries));
	if (inserts)
		entries[first] = range;
	WRITE_ONCE(array->count, array->count - (last - first) + inserts);
}

static bool should_grow(const struct mapping_array *array)
{
	return READ_ONCE(array->count) >= array->capacity - array->capacity / 4 &&
	       array->capacity < MAX_CAPACITY && atomic_long_read(&grown_bytes) < MAX_GROWN_BYTES;
}

bool sp_vma_cache_insert(const struct mm_struct *mm, pid_t pid, const struct sp_mapping *mapping)
{
	const u64 mm_id = sp_address_space_id(&mm->context);
	struct set *set = set_of(mm_id);
	struct cached_mm *way;
	bool has_room;

	if (!set || !write_begin(set))
		return true;
	way = find_way(set, mm_id) ?: evict_oldest(set, mm_id, pid);
	replace_range(way->mappings, *mapping, mapping->object != sp_object(SP_UNKNOWN_OBJECT));
	has_room = !should_grow(way->mappings);
	/* Entries may be lost before the array has grown. */
	if (!has_room)
		way->is_scanned = false;
	write_end(set);
	return has_room;
}

void sp_vma_cache_invalidate(const struct mm_struct *mm, unsigned long start, unsigned long end)
{
	struct set *set;
	struct cached_mm *way = write_begin_if_cached(mm, &set);

	if (!way)
		return;
	replace_range(way->mappings, (struct sp_mapping){ start, end }, false);
	write_end(set);
}

void sp_vma_cache_set_scanned(const struct mm_struct *mm)
{
	struct set *set;
	struct cached_mm *way = write_begin_if_cached(mm, &set);

	if (!way)
		return;
	way->is_scanned = true;
	write_end(set);
}

void sp_vma_cache_grow(const struct mm_struct *mm)
{
	struct set *set;
	struct cached_mm *way = write_begin_if_cached(mm, &set);
	struct mapping_array *old, *new;

	if (!way)
		return;
	old = way->mappings;
	write_end(set);
	new = should_grow(old) ? sp_allocate_gently(array_size_for(old->capacity * GROWTH_FACTOR))
			       : NULL;
	if (!new)
		return;
	*new = (struct mapping_array){ .capacity = old->capacity * GROWTH_FACTOR };
	llist_add(&new->grown, &grown_arrays);
	atomic_long_add(array_size_for(new->capacity), &grown_bytes);
	if (!write_begin(set))
		return;
	/* If the way has passed to another process meanwhile, that one gets the room. */
	if (way->mappings == old) {
		new->count = old->count;
		memcpy(new->entries, old->entries, old->count * sizeof(*old->entries));
		/* Pairs with search(). */
		smp_store_release(&way->mappings, new);
	}
	write_end(set);
}

static void keep_mappings_if(bool (*is_wanted)(struct sp_object *object))
{
	for (struct set *set = sets; set && set < sets + SETS; set++) {
		if (!write_begin(set))
			continue;
		for (struct cached_mm *way = set->ways; way < set->ways + WAYS; way++) {
			struct mapping_array *array = way->mappings;
			u32 kept = 0;

			for (u32 i = 0; way->id && i < array->count; i++)
				if (!array->entries[i].object ||
				    is_wanted(array->entries[i].object))
					array->entries[kept++] = array->entries[i];
			WRITE_ONCE(array->count, kept);
		}
		write_end(set);
	}
}

static bool is_alive(struct sp_object *object)
{
	return READ_ONCE(object->state) != SP_OBJECT_DEAD;
}

void sp_vma_cache_mark_objects(void)
{
	keep_mappings_if(sp_object_mark);
}

void sp_vma_cache_drop_dead_objects(void)
{
	keep_mappings_if(is_alive);
}

/* Whether what was read from the set, since it had that sequence count, is valid. */
static __always_inline bool is_unchanged(const struct set *set, u32 sequence)
{
	/* Pairs with write_begin() and write_end(). */
	smp_rmb();
	return !(sequence & 1) && READ_ONCE(set->sequence) == sequence && !READ_ONCE(set->is_stale);
}

/* `sequence` is the set's, read before the way was chosen. */
static __always_inline bool search(const struct set *set, u32 sequence, const struct cached_mm *way,
				   unsigned long address, struct sp_mapping *mapping)
{
	const struct mapping_array *array = READ_ONCE(way->mappings);
	const u32 count = READ_ONCE(array->count), index = lower_bound(array, count, address);

	if (index == count)
		return false;
	*mapping = data_race(array->entries[index]);
	return mapping->start <= address && is_unchanged(set, sequence) &&
	       (!mapping->object || sp_object_mark(mapping->object));
}

/* For a lookup, which keeps the way from being evicted. `*sequence` is for is_unchanged(). */
static __always_inline struct cached_mm *use_way(struct set *set, u64 mm_id, u32 *sequence)
{
	struct cached_mm *way;

	/* Pairs with write_end(). */
	*sequence = smp_load_acquire(&set->sequence);
	way = find_way(set, mm_id);
	if (way && READ_ONCE(way->used_at) != jiffies)
		WRITE_ONCE(way->used_at, jiffies);
	return way;
}

bool sp_vma_cache_find(u64 mm_id, unsigned long address, struct sp_mapping *mapping)
{
	struct set *set = set_of(mm_id);
	u32 sequence;
	const struct cached_mm *way = set ? use_way(set, mm_id, &sequence) : NULL;

	return way && search(set, sequence, way, address, mapping);
}

u32 sp_vma_cache_version(u64 mm_id)
{
	struct set *set = set_of(mm_id);
	u32 sequence;

	return set && use_way(set, mm_id, &sequence) && is_unchanged(set, sequence) ? sequence + 1
										    : 0;
}

u32 sp_vma_cache_find_interpreters(u64 mm_id, struct sp_mapping *mappings, u32 limit)
{
	struct set *set = set_of(mm_id);
	/* Pairs with write_end(). */
	const u32 sequence = set ? smp_load_acquire(&set->sequence) : 0;
	const struct cached_mm *way = set ? find_way(set, mm_id) : NULL;
	const struct mapping_array *array = way ? READ_ONCE(way->mappings) : NULL;
	u32 found = 0;

	for (u32 i = array ? READ_ONCE(array->count) : 0; i-- && found < limit;) {
		const struct sp_mapping mapping = data_race(array->entries[i]);

		if (!is_unchanged(set, sequence))
			break;
		if (mapping.object && READ_ONCE(mapping.object->tables[SP_TABLE_INTERPRETER]) &&
		    sp_object_mark(mapping.object) &&
		    sp_object_table(mapping.object, SP_TABLE_INTERPRETER))
			mappings[found++] = mapping;
	}
	return found;
}

bool sp_vma_cache_is_scanned(u64 mm_id)
{
	struct set *set = set_of(mm_id);
	const struct cached_mm *way = set ? find_way(set, mm_id) : NULL;

	return way && READ_ONCE(way->is_scanned);
}

static bool same_placement(const struct sp_mapping *left, const struct sp_mapping *right)
{
	return left->object == right->object &&
	       left->start - left->offset == right->start - right->offset;
}

/* Searches the address spaces of `pid`, or of all processes if that is 0. */
static bool find_by_pid(unsigned long address, pid_t pid, struct sp_mapping *mapping)
{
	bool found = false;

	for (u32 i = 0; i < SETS * WAYS; i++) {
		const struct set *set = &sets[i / WAYS];
		const struct cached_mm *way = &set->ways[i % WAYS];
		/* Pairs with write_end(). */
		u32 sequence = smp_load_acquire(&set->sequence);
		struct sp_mapping candidate;

		if (!way->id || (pid && way->pid != pid) ||
		    !search(set, sequence, way, address, &candidate))
			continue;
		if (found && !same_placement(mapping, &candidate))
			return false;
		*mapping = candidate;
		found = true;
	}
	return found;
}

bool sp_vma_cache_find_in_any(unsigned long address, const pid_t likely_pids[2],
			      struct sp_mapping *mapping)
{
	/* Pairs with sp_vma_cache_open(). */
	if (!smp_load_acquire(&sets))
		return false;
	return (likely_pids[0] && find_by_pid(address, likely_pids[0], mapping)) ||
	       (likely_pids[1] && find_by_pid(address, likely_pids[1], mapping)) ||
	       find_by_pid(address, 0, mapping);
}
