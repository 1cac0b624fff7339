// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Each size class has a list of free blocks. If that is empty, the smallest larger block is split.
 * Blocks have no headers, so freeing cannot join neighbours; sp_heap_coalesce() does that for all
 * of them at once, in process context. Chunks return to the kernel only when the run is over.
 *
 * heap_lock protects removal from the lists, and the block that is being split. Adding takes no
 * lock: an llist allows any number of adders beside one remover.
 */
#include <linux/bitmap.h>
#include <linux/bsearch.h>
#include <linux/sched.h>
#include <linux/sort.h>

#include "heap.h"
#include "kvalloc.h"

#define CLASSES SP_CLASSES_UP_TO(SP_ALLOC_MAX)
#define LARGEST_CLASS (CLASSES - 1)
#define CHUNK_STEPS (SP_CHUNK_SIZE / SP_SMALL_STEP)

static struct sp_spinlock heap_lock;
static struct llist_head free_blocks[CLASSES];
static char *unused, *unused_end; /* what is left of the block that is being split */
static atomic_long_t largest_count;

static char **chunks;
static unsigned long chunk_count, chunk_limit;
/* In blocks: those given back since the last coalescing, and those that it left. */
static atomic_long_t newly_freed;
static unsigned long fragments;

static void push_free(unsigned int size_class, struct llist_node *first, struct llist_node *last,
		      long count)
{
	llist_add_batch(first, last, &free_blocks[size_class]);
	if (size_class == LARGEST_CLASS)
		atomic_long_add(count, &largest_count);
}

static void *pop_free(unsigned int size_class)
{
	struct llist_node *block = llist_del_first(&free_blocks[size_class]);

	if (block && size_class == LARGEST_CLASS)
		atomic_long_dec(&largest_count);
	return block;
}

/* A block whose size is a multiple of the cache line must start on one. */
static size_t padding_before(const char *start, size_t size)
{
	return IS_ALIGNED(size, SP_CACHE_LINE) ? -(unsigned long)start % SP_CACHE_LINE : 0;
}

/* Frees a range as the fewest blocks, and returns their number. */
static unsigned int free_range(char *start, const char *end)
{
	unsigned int count = 0;

	for (; start < end; count++) {
		const size_t left = min_t(size_t, end - start, SP_ALLOC_MAX);
		unsigned int size_class = sp_class_of(left);
		size_t padding;

		size_class -= sp_class_size(size_class) > left;
		padding = padding_before(start, sp_class_size(size_class));
		if (padding)
			size_class = sp_class_of(padding);
		push_free(size_class, (void *)start, (void *)start, 1);
		start += sp_class_size(size_class);
	}
	return count;
}

static bool fits(const char *start, const char *end, size_t size)
{
	return padding_before(start, size) + size <= end - start;
}

static bool open_larger_block(unsigned int size_class)
{
	const size_t size = sp_class_size(size_class);
	const size_t worst_padding = IS_ALIGNED(size, SP_CACHE_LINE) ? SP_CACHE_LINE : 0;

	while (++size_class < CLASSES) {
		char *block = sp_class_size(size_class) >= size + worst_padding
				      ? pop_free(size_class)
				      : NULL;

		if (block) {
			free_range(unused, unused_end);
			unused = block;
			unused_end = block + sp_class_size(size_class);
			return true;
		}
	}
	return false;
}

static void *split_off(unsigned int size_class)
{
	const size_t size = sp_class_size(size_class);
	char *block;

	if (!fits(unused, unused_end, size) && !open_larger_block(size_class))
		return NULL;
	block = unused + padding_before(unused, size);
	free_range(unused, block);
	unused = block + size;
	return block;
}

int sp_heap_take(unsigned int size_class, unsigned int count, struct llist_node **list)
{
	struct llist_node *block;
	int taken = 0;

	if (!sp_spin_lock(&heap_lock))
		return -EBUSY;
	for (; taken < count && (block = pop_free(size_class) ?: split_off(size_class)); taken++) {
		block->next = *list;
		*list = block;
	}
	sp_spin_unlock(&heap_lock);
	return taken;
}

void sp_heap_give(unsigned int size_class, struct llist_node *list)
{
	struct llist_node *last = list;
	long count = 1;

	for (; last->next; last = last->next)
		count++;
	push_free(size_class, list, last, count);
	atomic_long_add(count, &newly_freed);
}

static int compare_chunks(const void *left, const void *right)
{
	return *(char *const *)left < *(char *const *)right ? -1 : 1;
}

static int compare_with_chunk(const void *block, const void *chunk)
{
	const char *start = *(char *const *)chunk;

	return (const char *)block < start ? -1 : (const char *)block >= start + SP_CHUNK_SIZE;
}

/* A bit for each SP_SMALL_STEP bytes of a chunk. */
struct free_map {
	DECLARE_BITMAP(bits, CHUNK_STEPS);
};

static void move_to_maps(unsigned int size_class, struct free_map *maps)
{
	struct llist_node *block = NULL;

	if (sp_spin_lock(&heap_lock)) {
		block = llist_del_all(&free_blocks[size_class]);
		sp_spin_unlock(&heap_lock);
	}
	for (; block; block = block->next) {
		char **chunk =
			bsearch(block, chunks, chunk_count, sizeof(*chunks), compare_with_chunk);

		bitmap_set(maps[chunk - chunks].bits, ((char *)block - *chunk) / SP_SMALL_STEP,
			   sp_class_size(size_class) / SP_SMALL_STEP);
		cond_resched();
	}
}

static unsigned int free_runs(char *chunk, const unsigned long *bits)
{
	unsigned int count = 0;

	for (unsigned long start, end = 0;
	     (start = find_next_bit(bits, CHUNK_STEPS, end)) < CHUNK_STEPS;) {
		end = find_next_zero_bit(bits, CHUNK_STEPS, start);
		count += free_range(chunk + start * SP_SMALL_STEP, chunk + end * SP_SMALL_STEP);
	}
	return count;
}

/* A pass takes time for each chunk, and for each block that the last one could not join. */
static bool is_worth_coalescing(void)
{
	return atomic_long_read(&newly_freed) > (READ_ONCE(fragments) + READ_ONCE(chunk_count)) / 4;
}

/* Handlers allocate from the reserve meanwhile. */
void sp_heap_coalesce(void)
{
	const size_t size = chunk_count * sizeof(struct free_map);
	struct free_map *maps = is_worth_coalescing() ? sp_allocate_gently(size) : NULL;
	unsigned long count = 0;

	if (!maps)
		return;
	memset(maps, 0, size);
	sort(chunks, chunk_count, sizeof(*chunks), compare_chunks, NULL);
	atomic_long_set(&newly_freed, 0);
	for (unsigned int size_class = 0; size_class < LARGEST_CLASS; size_class++)
		move_to_maps(size_class, maps);
	for (unsigned long i = 0; i < chunk_count; i++) {
		count += free_runs(chunks[i], maps[i].bits);
		cond_resched();
	}
	WRITE_ONCE(fragments, count);
	kvfree(maps);
}

bool sp_heap_grow(void)
{
	char *chunk = chunk_count < chunk_limit ? sp_allocate_gently(SP_CHUNK_SIZE) : NULL;

	if (!chunk)
		return false;
	chunks[chunk_count] = chunk;
	WRITE_ONCE(chunk_count, chunk_count + 1);
	free_range(chunk, chunk + SP_CHUNK_SIZE);
	return true;
}

bool sp_heap_can_refill(void)
{
	return READ_ONCE(chunk_count) < chunk_limit || is_worth_coalescing();
}

size_t sp_heap_size(void)
{
	return READ_ONCE(chunk_count) * SP_CHUNK_SIZE;
}

size_t sp_heap_reserve(void)
{
	/* A block can be taken before it has been counted. */
	return max_t(long, atomic_long_read(&largest_count), 0) * SP_ALLOC_MAX;
}

int sp_heap_create(u64 budget)
{
	chunk_limit = DIV_ROUND_UP(budget, SP_CHUNK_SIZE);
	chunks = sp_allocate_gently(chunk_limit * sizeof(*chunks));
	return chunks ? 0 : -ENOMEM;
}

void sp_heap_destroy(void)
{
	while (chunk_count)
		kvfree(chunks[--chunk_count]);
	kvfree(chunks);
}
