// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The platform for unit tests. It aborts when the core breaks a rule that the kernel's relies on.
 */
#include "testsuite/unit/platform.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define SCRATCH_SIZE (1024 * 1024)
#define SPIN_LIMIT 100000000

/* Like the kernel's, this allocator frees what is left at the end, and is told sizes on freeing. */
struct block {
	struct block *previous, *next;
	sp_size size;
} __attribute__((aligned(64)));

sp_size unit_allocated, unit_truncated_strings, unit_budget = SIZE_MAX;
void (*unit_record_handler)(const struct sp_record *record);

static struct block blocks = { &blocks, &blocks, 0 };
static struct sp_spinlock blocks_lock;
static _Thread_local int spinlocks_held;
static char *output;
static sp_size output_size;

static void require(bool condition, const char *rule)
{
	if (condition)
		return;
	fprintf(stderr, "platform: %s\n", rule);
	abort();
}

struct sp_context *unit_begin(sp_u32 cpu)
{
	static const struct sp_probe probe = { .point = "test", .name = "test" };
	static struct sp_context contexts[UNIT_CPUS];
	static _Alignas(8) char scratch[UNIT_CPUS][SCRATCH_SIZE], stages[UNIT_CPUS][SP_STAGE_SIZE];
	struct sp_context *c = &contexts[cpu];

	c->probe = &probe;
	c->site = NULL;
	c->status = SP_RUNNING;
	c->nesting_left = 100;
	c->actions_left = INT64_MAX;
	c->scratch = scratch[cpu];
	c->scratch_end = c->scratch + SCRATCH_SIZE;
	c->string_capacity = UNIT_STRING_SIZE - 1;
	c->index = cpu;
	c->slot = cpu + 1;
	c->dirty = 0;
	c->may_sleep = c->message_is_users = false;
	c->locked = true;
	c->staged = c->stage_next = stages[cpu];
	c->stage_end = c->staged + SP_STAGE_SIZE;
	c->open_text = NULL;
	c->message[0] = '\0';
	return c;
}

static void keep_output(const char *bytes, sp_size size)
{
	output = realloc(output, output_size + size + 1);
	require(output, "out of memory");
	memcpy(output + output_size, bytes, size);
	output_size += size;
	output[output_size] = '\0';
}

void sp_deliver(struct sp_context *c)
{
	for (const char *next = c->staged; next < c->stage_next;) {
		const struct sp_record *record = (const struct sp_record *)next;

		if (record->type == SP_RECORD_TEXT)
			keep_output(record->payload, record->size);
		else if (unit_record_handler)
			unit_record_handler(record);
		next += SP_RECORD_SPAN(record->size);
	}
}

const char *unit_take_output(struct sp_context *c, sp_size *size_or_null)
{
	sp_flush(c);
	keep_output("", 0);
	if (size_or_null)
		*size_or_null = output_size;
	output_size = 0;
	return output;
}

void sp_skip(struct sp_context *c, SP_UNUSED enum sp_skip_cause cause)
{
	if (c->status == SP_RUNNING)
		c->status = SP_SKIPPED;
}

static void lock_blocks(void)
{
	while (!sp_spin_lock(&blocks_lock))
		continue;
}

void *sp_try_alloc(struct sp_context *c, sp_size size)
{
	struct block *block = NULL;

	require(!spinlocks_held || !c->may_sleep, "an allocation may sleep under a spinlock");
	require(size > 0 && size <= SP_ALLOC_MAX, "allocation of a bad size");
	if (__atomic_load_n(&unit_allocated, __ATOMIC_RELAXED) + size > unit_budget)
		return NULL;
	require(!posix_memalign((void **)&block, sizeof(*block), sizeof(*block) + size),
		"out of memory");
	lock_blocks();
	*block = (struct block){ &blocks, blocks.next, size };
	block->previous->next = block->next->previous = block;
	__atomic_add_fetch(&unit_allocated, size, __ATOMIC_RELAXED);
	sp_spin_unlock(&blocks_lock);
	return memset(block + 1, 0xa5, size);
}

void *sp_alloc(struct sp_context *c, sp_size size)
{
	void *block = sp_try_alloc(c, size);

	if (!block)
		sp_skip(c, SP_SKIP_BUDGET);
	return block;
}

void sp_free(void *block, sp_size size)
{
	struct block *header = (struct block *)block - 1;

	require(header->size == size, "a block is freed with another size than its own");
	lock_blocks();
	header->previous->next = header->next;
	header->next->previous = header->previous;
	__atomic_sub_fetch(&unit_allocated, size, __ATOMIC_RELAXED);
	sp_spin_unlock(&blocks_lock);
	free(header);
}

bool sp_spin_lock(struct sp_spinlock *lock)
{
	for (int spins = 0; spins < SPIN_LIMIT; spins++) {
		if (!__atomic_exchange_n(&lock->holder, 1, __ATOMIC_ACQUIRE)) {
			spinlocks_held++;
			return true;
		}
	}
	return false;
}

void sp_spin_unlock(struct sp_spinlock *lock)
{
	spinlocks_held--;
	__atomic_store_n(&lock->holder, 0, __ATOMIC_RELEASE);
}

sp_u64 sp_memory_budget(void)
{
	return unit_budget;
}

sp_u32 sp_cpu_count(void)
{
	return UNIT_CPUS;
}

sp_u32 sp_context_count(void)
{
	return 1 + UNIT_CPUS; /* with that of begin and end */
}

void sp_count_truncated_string(void)
{
	__atomic_fetch_add(&unit_truncated_strings, 1, __ATOMIC_RELAXED);
}

void sp_limit_stack(SP_UNUSED struct sp_context *c)
{
}

void sp_relax(SP_UNUSED struct sp_context *c)
{
}

/* A test calls whatever waits only between its invocations. */
void (*unit_waiter)(void);

void sp_note_collectable(SP_UNUSED sp_u64 size)
{
}

void sp_wait_for_handlers(void)
{
	if (unit_waiter)
		unit_waiter();
}

bool sp_read_kernel(void *to, sp_u64 address, sp_size size)
{
	if (address < UNIT_FIRST_ADDRESS)
		return false;
	memcpy(to, (const void *)(uintptr_t)address, size);
	return true;
}

bool sp_read_user(SP_UNUSED struct sp_context *c, void *to, sp_u64 address, sp_size size)
{
	return sp_read_kernel(to, address, size);
}
