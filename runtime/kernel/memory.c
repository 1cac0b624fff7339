// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The allocator for a script's strings and array entries.
 *
 * Handlers never call the kernel's allocator, because they may have interrupted it. A worker keeps
 * spare chunks in reserve, and blocks are allocated from the current chunk by advancing a pointer.
 * A freed block goes on the free list of its size class. Chunks return to the kernel only when the
 * run is over.
 *
 * Allocation runs in any context, under alloc_lock. Freeing takes no lock: an llist allows any
 * number of adders beside one remover. Refills run in process context, under refill_mutex.
 */
#include <linux/llist.h>
#include <linux/log2.h>
#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "interrupt.h"
#include "memory.h"

#define CHUNK_SIZE SZ_256K

/* Classes rise in steps of 16 bytes up to 512, and then in four steps for each doubling. */
#define SMALL_STEP 16
#define SMALL_MAX 512
#define SMALL_CLASSES (SMALL_MAX / SMALL_STEP)
#define CLASSES (SMALL_CLASSES + 4 * (const_ilog2(SP_ALLOC_MAX) - const_ilog2(SMALL_MAX)))

struct chunk {
	struct llist_node spare;
	struct chunk *older;
};

/* Protects removal from the two kinds of list, and the unused part of the current chunk. */
static struct sp_spinlock alloc_lock;
static struct llist_head free_blocks[CLASSES];
static LLIST_HEAD(spare_chunks);
static char *unused, *unused_end;

/* Protects the list of all chunks. Handlers read the counts and `exhausted` without it. */
static DEFINE_MUTEX(refill_mutex);
static struct chunk *newest_chunk;
static unsigned long chunk_count, chunk_limit;
static atomic_long_t spare_count;
static bool exhausted; /* the last refill could not get all that it wanted */

enum pending_work {
	REFILL,
	COLLECT
};

unsigned long sp_memory_pending __read_mostly;
static unsigned long collection_deadline;

/* The reserve grows with use: a script that has stored much is likely to store much more. */
static long wanted_spares(void)
{
	return max_t(long, DIV_ROUND_UP(sp_script.reserve_size, CHUNK_SIZE),
		     READ_ONCE(chunk_count) / 4)
		       ?: 1;
}

static bool add_chunk(void)
{
	struct chunk *chunk = chunk_count < chunk_limit ? sp_allocate_gently(CHUNK_SIZE) : NULL;

	if (!chunk)
		return false;
	chunk->older = newest_chunk;
	newest_chunk = chunk;
	WRITE_ONCE(chunk_count, chunk_count + 1);
	llist_add(&chunk->spare, &spare_chunks);
	atomic_long_inc(&spare_count);
	return true;
}

static void refill(void)
{
	bool added = true;

	mutex_lock(&refill_mutex);
	clear_bit(REFILL, &sp_memory_pending);
	while (added && atomic_long_read(&spare_count) < wanted_spares())
		added = add_chunk();
	WRITE_ONCE(exhausted, !added);
	mutex_unlock(&refill_mutex);
}

static void refill_in_worker(struct work_struct *work)
{
	refill();
}

static DECLARE_WORK(refill_work, refill_in_worker);

static void wake_worker(struct irq_work *work)
{
	queue_work(system_highpri_wq, &refill_work);
}

static DEFINE_IRQ_WORK(wake_work, wake_worker);

static void ask_for_refill(void)
{
	if (READ_ONCE(chunk_count) >= chunk_limit || test_and_set_bit(REFILL, &sp_memory_pending))
		return;
	if (!sp_queue_irq_work(&wake_work))
		clear_bit(REFILL, &sp_memory_pending);
}

void sp_note_collectable(sp_u64 size)
{
	if (size / CHUNK_SIZE <= chunk_limit / 4 || test_bit(COLLECT, &sp_memory_pending))
		return;
	WRITE_ONCE(collection_deadline, jiffies + HZ);
	set_bit(COLLECT, &sp_memory_pending);
}

void sp_memory_note_collection(void)
{
	clear_bit(COLLECT, &sp_memory_pending);
}

void sp_memory_catch_up(void)
{
	if (test_bit(REFILL, &sp_memory_pending))
		refill();
	while (test_bit(COLLECT, &sp_memory_pending) && !fatal_signal_pending(current) &&
	       time_before(jiffies, READ_ONCE(collection_deadline)))
		schedule_timeout_killable(1);
}

int sp_memory_create(void)
{
	u64 budget = min_t(u64, sp_script.limits.memory, (u64)totalram_pages() * PAGE_SIZE / 2);

	chunk_limit = DIV_ROUND_UP(budget, CHUNK_SIZE);
	if (!sp_script.reserve_size)
		return 0;
	refill();
	return chunk_count ? 0 : -ENOMEM;
}

void sp_memory_destroy(void)
{
	irq_work_sync(&wake_work);
	cancel_work_sync(&refill_work);
	while (newest_chunk) {
		struct chunk *chunk = newest_chunk;

		newest_chunk = chunk->older;
		kvfree(chunk);
	}
}

size_t sp_memory_size(void)
{
	return READ_ONCE(chunk_count) * CHUNK_SIZE;
}

/* Rounds *size up to that of its class. */
static unsigned int class_of(size_t *size)
{
	unsigned int doubling, step_shift;

	if (likely(*size <= SMALL_MAX)) {
		*size = ALIGN(*size ?: 1, SMALL_STEP);
		return *size / SMALL_STEP - 1;
	}
	doubling = ilog2(*size - 1);
	step_shift = doubling - 2;
	*size = ALIGN(*size, 1UL << step_shift);
	return SMALL_CLASSES + 4 * (doubling - const_ilog2(SMALL_MAX)) + (*size >> step_shift) - 5;
}

static bool open_spare_chunk(void)
{
	struct llist_node *spare = llist_del_first(&spare_chunks);

	if (spare) {
		char *start = (char *)llist_entry(spare, struct chunk, spare);

		unused = start + SP_CACHE_LINE;
		unused_end = start + CHUNK_SIZE;
		atomic_long_dec(&spare_count);
	}
	if (sp_script.reserve_size || !spare)
		ask_for_refill();
	return spare;
}

static bool budget_is_spent(void)
{
	return READ_ONCE(exhausted) || READ_ONCE(chunk_count) >= chunk_limit;
}

/* Splits a larger free block. It is the last resort, because blocks are never coalesced. */
static bool open_larger_block(size_t size)
{
	size_t room = IS_ALIGNED(size, SP_CACHE_LINE) ? size + SP_CACHE_LINE - SMALL_STEP : size;

	for (; room <= SP_ALLOC_MAX; room++) {
		char *block = (char *)llist_del_first(&free_blocks[class_of(&room)]);

		if (block) {
			unused = block;
			unused_end = block + room;
			return true;
		}
	}
	return false;
}

static char *next_block(size_t size)
{
	return IS_ALIGNED(size, SP_CACHE_LINE) ? PTR_ALIGN(unused, SP_CACHE_LINE) : unused;
}

static void *allocate_fresh(size_t size)
{
	char *block = next_block(size);

	if (block + size > unused_end) {
		if (!open_spare_chunk() && !(budget_is_spent() && open_larger_block(size)))
			return NULL;
		block = next_block(size);
	}
	unused = block + size;
	return block;
}

static void *take(size_t size, enum sp_skip_cause *cause)
{
	struct llist_head *blocks = &free_blocks[class_of(&size)];
	void *block;

	*cause = SP_SKIP_NESTED;
	if (!sp_spin_lock(&alloc_lock))
		return NULL;
	block = llist_del_first(blocks) ?: allocate_fresh(size);
	sp_spin_unlock(&alloc_lock);
	*cause = budget_is_spent() ? SP_SKIP_BUDGET : SP_SKIP_RESERVE;
	return block;
}

static void *allocate(bool may_sleep, size_t size, enum sp_skip_cause *cause)
{
	void *block;

	*cause = SP_SKIP_BUDGET;
	if (size > SP_ALLOC_MAX)
		return NULL;
	block = take(size, cause);
	if (block || !may_sleep)
		return block;
	refill();
	return take(size, cause);
}

void *sp_provider_alloc(size_t size, bool may_sleep)
{
	enum sp_skip_cause cause;

	return allocate(may_sleep, size, &cause);
}

void *sp_try_alloc(struct sp_context *c, sp_size size)
{
	return sp_provider_alloc(size, c->may_sleep);
}

void *sp_alloc(struct sp_context *c, sp_size size)
{
	enum sp_skip_cause cause;
	void *block = allocate(c->may_sleep, size, &cause);

	if (!block)
		sp_skip(c, cause);
	return block;
}

void sp_free(void *block, sp_size size)
{
	if (block)
		llist_add(block, &free_blocks[class_of(&size)]);
}
