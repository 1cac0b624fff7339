// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The allocator for a script's strings and array entries.
 *
 * Handlers never call the kernel's allocator, because they may have interrupted it. A worker keeps
 * a reserve in the heap instead. Refills run in process context, under refill_mutex.
 *
 * Each CPU caches small blocks, and exchanges them with the heap in batches. A cache is used with
 * preemption off. An interrupt or NMI that finds its CPU's cache busy goes to the heap.
 */
#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/percpu.h>
#include <linux/sched/signal.h>
#include <linux/workqueue.h>

#include "heap.h"
#include "interrupt.h"
#include "memory.h"

#define CACHED_MAX SZ_2K
#define CACHED_CLASSES SP_CLASSES_UP_TO(CACHED_MAX)
#define CACHE_SIZE SZ_32K
#define CACHES_SHARE 16 /* together they hold at most this fraction of the budget */
#define LARGEST_BATCH 16

struct block_cache {
	bool is_busy;
	size_t size; /* of all its blocks */
	struct llist_node *blocks[CACHED_CLASSES];
};

static struct block_cache __percpu *caches __read_mostly;
static size_t cache_limit __read_mostly;
static u64 budget __read_mostly;

static DEFINE_MUTEX(refill_mutex);
static bool exhausted; /* the last refill could not get all that it wanted */

enum pending_work {
	REFILL,
	COLLECT
};

static unsigned long collection_deadline;

/* The reserve grows with use: a script that has stored much is likely to store much more. */
static bool needs_refill(void)
{
	return sp_heap_reserve() <
	       max_t(u64, ALIGN(sp_script.reserve_size ?: 1, SP_CHUNK_SIZE), sp_heap_size() / 4);
}

static void refill(void)
{
	bool has_grown = true;

	mutex_lock(&refill_mutex);
	clear_bit(REFILL, &sp_memory_pending);
	if (needs_refill())
		sp_heap_coalesce();
	while (has_grown && needs_refill())
		has_grown = sp_heap_grow();
	WRITE_ONCE(exhausted, !has_grown);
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
	if (!sp_heap_can_refill() || test_and_set_bit(REFILL, &sp_memory_pending))
		return;
	if (!sp_queue_irq_work(&wake_work))
		clear_bit(REFILL, &sp_memory_pending);
}

void sp_note_collectable(sp_u64 size)
{
	if (size <= budget / 4 || test_bit(COLLECT, &sp_memory_pending))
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
	budget = min_t(u64, sp_script.limits.memory, (u64)totalram_pages() * PAGE_SIZE / 2);
	cache_limit = min_t(u64, CACHE_SIZE, budget / CACHES_SHARE / num_possible_cpus());
	caches = alloc_percpu(struct block_cache);
	if (!caches || sp_heap_create(budget))
		return -ENOMEM;
	if (!sp_script.reserve_size)
		return 0;
	refill();
	return sp_heap_size() ? 0 : -ENOMEM;
}

void sp_memory_destroy(void)
{
	irq_work_sync(&wake_work);
	cancel_work_sync(&refill_work);
	sp_heap_destroy();
	free_percpu(caches);
}

sp_u64 sp_memory_budget(void)
{
	return budget;
}

/* As sp_heap_take(). It asks for a refill when it has drawn on the reserve, or has failed. */
static noinline int take_from_heap(unsigned int size_class, unsigned int count,
				   struct llist_node **list)
{
	const size_t reserve = sp_heap_reserve();
	const int taken = sp_heap_take(size_class, count, list);

	if (!taken || (sp_script.reserve_size && sp_heap_reserve() < reserve && needs_refill()))
		ask_for_refill();
	return taken;
}

/* NULL if it is busy. */
static __always_inline struct block_cache *get_cache(void)
{
	struct block_cache *cache;

	preempt_disable_notrace();
	cache = this_cpu_ptr(caches);
	if (unlikely(READ_ONCE(cache->is_busy))) {
		preempt_enable_notrace();
		return NULL;
	}
	WRITE_ONCE(cache->is_busy, true);
	barrier();
	return cache;
}

static __always_inline void put_cache(struct block_cache *cache)
{
	barrier();
	WRITE_ONCE(cache->is_busy, false);
	preempt_enable_notrace();
}

static __always_inline bool is_small(size_t size)
{
	return size && size <= SP_SMALL_MAX;
}

/* NULL if it has none. */
static __always_inline void *pop(struct block_cache *cache, unsigned int size_class)
{
	struct llist_node *block = cache->blocks[size_class];

	if (likely(block)) {
		cache->blocks[size_class] = block->next;
		cache->size -= sp_class_size(size_class);
	}
	return block;
}

static __always_inline void push(struct block_cache *cache, unsigned int size_class,
				 struct llist_node *block)
{
	block->next = cache->blocks[size_class];
	cache->blocks[size_class] = block;
	cache->size += sp_class_size(size_class);
}

static noinline void drain(struct block_cache *cache)
{
	for (unsigned int i = 0; i < CACHED_CLASSES; i++) {
		if (cache->blocks[i])
			sp_heap_give(i, cache->blocks[i]);
		cache->blocks[i] = NULL;
	}
	cache->size = 0;
}

static noinline int fill(struct block_cache *cache, unsigned int size_class)
{
	const size_t size = sp_class_size(size_class);
	int taken;

	if (cache->size > cache_limit - cache_limit / 8)
		drain(cache);
	taken = take_from_heap(size_class,
			       clamp_t(size_t, cache_limit / 8 / size, 1, LARGEST_BATCH),
			       &cache->blocks[size_class]);
	if (taken > 0)
		cache->size += taken * size;
	return taken;
}

/* A block; or NULL, and then *taken is as from sp_heap_take(). */
static __always_inline void *take(size_t size, int *taken)
{
	const unsigned int size_class = sp_class_of(size ?: 1);
	struct block_cache *cache = likely(size <= CACHED_MAX) ? get_cache() : NULL;
	struct llist_node *block = NULL;

	if (unlikely(!cache)) {
		*taken = take_from_heap(size_class, 1, &block);
		return block;
	}
	if (unlikely(!cache->blocks[size_class]))
		*taken = fill(cache, size_class);
	block = pop(cache, size_class);
	put_cache(cache);
	return block;
}

static noinline void *refill_and_take(size_t size, int *taken)
{
	refill();
	return take(size, taken);
}

static __always_inline void *allocate(size_t size, bool may_sleep, int *taken)
{
	void *block;

	if (unlikely(size > SP_ALLOC_MAX))
		return NULL;
	block = take(size, taken);
	return likely(block) || !may_sleep ? block : refill_and_take(size, taken);
}

void *sp_provider_alloc(size_t size, bool may_sleep)
{
	int taken;

	return allocate(size, may_sleep, &taken);
}

void *sp_try_alloc(struct sp_context *c, sp_size size)
{
	return sp_provider_alloc(size, c->may_sleep);
}

static noinline void *allocate_or_skip(struct sp_context *c, sp_size size)
{
	int taken = 0;
	void *block = allocate(size, c->may_sleep, &taken);

	if (likely(block))
		return block;
	if (taken == -EBUSY)
		sp_skip(c, SP_SKIP_NESTED);
	else if (READ_ONCE(exhausted) || sp_heap_size() >= budget || size > SP_ALLOC_MAX)
		sp_skip(c, SP_SKIP_BUDGET);
	else
		sp_skip(c, SP_SKIP_RESERVE);
	return NULL;
}

void *sp_alloc(struct sp_context *c, sp_size size)
{
	struct block_cache *cache = likely(is_small(size)) ? get_cache() : NULL;
	void *block = NULL;

	if (likely(cache)) {
		block = pop(cache, sp_class_of(size));
		put_cache(cache);
	}
	return likely(block) ? block : allocate_or_skip(c, size);
}

static noinline void give(void *block, sp_size size)
{
	const unsigned int size_class = sp_class_of(size ?: 1);
	struct llist_node *node = block;
	struct block_cache *cache;

	if (!block)
		return;
	cache = likely(size <= CACHED_MAX) ? get_cache() : NULL;
	if (unlikely(!cache)) {
		node->next = NULL;
		sp_heap_give(size_class, node);
		return;
	}
	push(cache, size_class, node);
	if (cache->size > cache_limit)
		drain(cache);
	put_cache(cache);
}

void sp_free(void *block, sp_size size)
{
	struct block_cache *cache = likely(block && is_small(size)) ? get_cache() : NULL;

	if (likely(cache && cache->size + SP_SMALL_MAX <= cache_limit)) {
		push(cache, sp_class_of(size), block);
		put_cache(cache);
		return;
	}
	if (cache)
		put_cache(cache);
	give(block, size);
}
