// SPDX-License-Identifier: GPL-2.0-or-later
/* Each test runs one function on every "CPU" at once. The data that they share is not atomic. */
#include "testsuite/cases/stress/threads/kernel.h"

#include "runtime/kernel/heap.h"
#include "runtime/kernel/locks.h"
#include "runtime/kernel/memory.h"
#include "runtime/kernel/ring.h"
#include "testsuite/unit/check.h"

#define ROUNDS 20000
#define LIVE_BLOCKS 64

__thread int this_cpu;
struct work_struct *queued_work;
unsigned long sp_memory_pending;

static struct sp_lock first_lock, second_lock, statistic_lock;
static sp_long counter;
static struct sp_lock counter_lock = { .counter = &counter };
static long failures;

const struct sp_script sp_script = {
	.limits.memory = SZ_32M,
	.reserve_size = SZ_256K,
	.shared_locks = (struct sp_lock *const[]){ &statistic_lock, &counter_lock, NULL },
};

void sp_skip(struct sp_context *c, enum sp_skip_cause cause)
{
	c->status = cause == SP_SKIP_NESTED ? SP_SKIPPED : SP_FAILED;
}

bool sp_events_enabled = true;

bool sp_task_is_staprun(const struct task_struct *task)
{
	return false;
}

static void expect(bool condition)
{
	if (!condition)
		atomic_long_inc(&failures);
}

struct cpu {
	pthread_t thread;
	int number;
	void (*function)(void);
};

static void *run_cpu(void *argument)
{
	const struct cpu *cpu = argument;

	this_cpu = cpu->number;
	cpu->function();
	return NULL;
}

/* CPU 0 runs `first`, and the others run `rest`. */
static void race(void (*first)(void), void (*rest)(void))
{
	struct cpu cpus[CPUS];

	failures = 0;
	for (int i = 0; i < CPUS; i++) {
		cpus[i] = (struct cpu){ .number = i, .function = i ? rest : first };
		pthread_create(&cpus[i].thread, NULL, run_cpu, &cpus[i]);
	}
	for (int i = 0; i < CPUS; i++)
		pthread_join(cpus[i].thread, NULL);
	CHECK_EQUAL(failures, 0);
}

/* As a sleepable handler, which waits for its locks however busy this machine is. */
static void with_locks(const struct sp_lock_request *requests, void (*body)(void))
{
	struct sp_invocation invocation = { .context.may_sleep = true };

	expect(sp_take_locks(&invocation.context, requests));
	body();
	sp_release_locks(&invocation);
}

static long first_count, second_count;

static void count_second(void)
{
	second_count++;
}

static void count_both(void)
{
	first_count++;
	second_count++;
}

static void count(void)
{
	static const struct sp_lock_request both[] = { { &first_lock }, { &second_lock }, {} };

	for (int i = 0; i < ROUNDS; i++) {
		with_locks(both, count_both);
		with_locks(both + 1, count_second);
	}
}

TEST(locks_exclude_each_other)
{
	race(count, count);
	CHECK_EQUAL(first_count, CPUS * ROUNDS);
	CHECK_EQUAL(second_count, 2 * CPUS * ROUNDS);
}

static struct {
	long count, sum;
} samples[CPUS];

static void add_sample(void)
{
	samples[this_cpu].count++;
	samples[this_cpu].sum += 3;
}

static void check_samples(void)
{
	for (int cpu = 0; cpu < CPUS; cpu++)
		expect(samples[cpu].sum == 3 * samples[cpu].count);
}

static void accumulate(void)
{
	static const struct sp_lock_request shared[] = { { &statistic_lock, SP_LOCK_SHARED }, {} };

	for (int i = 0; i < ROUNDS; i++)
		with_locks(shared, add_sample);
}

static void read_statistic(void)
{
	static const struct sp_lock_request exclusive[] = { { &statistic_lock }, {} };

	for (int i = 0; i < ROUNDS; i++)
		with_locks(exclusive, check_samples);
}

TEST(a_reader_never_sees_half_a_sample)
{
	CHECK_EQUAL(sp_locks_create(), 0);
	race(read_statistic, accumulate);
	CHECK_EQUAL(samples[CPUS - 1].count, ROUNDS);
	sp_locks_destroy();
}

TEST(a_lock_that_this_cpu_holds_skips_the_event)
{
	static const struct sp_lock_request both[] = { { &first_lock }, { &second_lock }, {} };
	struct sp_invocation outer = {}, inner = {};

	CHECK(sp_take_locks(&outer.context, both + 1));
	CHECK(!sp_take_locks(&inner.context, both));
	CHECK_EQUAL(inner.context.status, SP_SKIPPED);
	CHECK_EQUAL(first_lock.holder, 0);
	sp_release_locks(&outer);
}

/* The type names the writer. Sizes vary, so that records wrap around the buffer at every offset. */
static u32 size_of_record(u32 sequence)
{
	return 1 + sequence % 251;
}

static void write_records(void)
{
	char payload[UCHAR_MAX];

	for (u32 sequence = 0; sequence < ROUNDS; sequence++) {
		struct sp_record header = { .size = size_of_record(sequence), .type = this_cpu };

		memset(payload, (char)sequence, header.size);
		sp_ring_throttle();
		expect(sp_ring_put_waiting(&header, payload, header.size));
	}
}

static void read_records(void)
{
	static u64 buffer[SP_READ_SIZE / sizeof(u64)];
	u32 sequences[CPUS] = {};

	for (int left = (CPUS - 1) * ROUNDS; left > 0;) {
		const char *next = (char *)buffer;
		const char *end = next + sp_ring_read((char *)buffer, sizeof(buffer));

		for (; next < end; left--) {
			const struct sp_record *record = (const void *)next;
			u32 sequence = sequences[record->type % CPUS]++;

			expect(record->size == size_of_record(sequence));
			for (u32 i = 0; i < record->size; i++)
				expect(record->payload[i] == (char)sequence);
			next += SP_RECORD_SPAN(record->size);
		}
	}
}

TEST(the_ring_delivers_every_record_intact_and_in_order)
{
	CHECK_EQUAL(sp_ring_create(SZ_1M), 0);
	race(read_records, write_records);
	sp_ring_destroy();
}

/* The last CPU holds the lock exclusively, and finds what it has added itself. */
static void add_to_counter(void)
{
	const bool is_reader = this_cpu == CPUS - 1;
	const struct sp_lock_request requests[] = {
		{ &counter_lock, is_reader ? SP_LOCK_EXCLUSIVE : SP_LOCK_SHARED }, {}
	};

	for (int i = 0; i < ROUNDS; i++) {
		struct sp_invocation invocation = { .context = { .slot = 1, .may_sleep = true } };

		expect(sp_take_locks(&invocation.context, requests));
		sp_add_to_counter(&invocation.context, &counter_lock, 3);
		sp_add_to_counter(&invocation.context, &counter_lock, -1);
		if (is_reader)
			expect(counter % 2 == 0 && counter >= 2 * (i + 1));
		sp_release_locks(&invocation);
	}
}

TEST(counters_add_up_whenever_they_are_read)
{
	CHECK_EQUAL(sp_locks_create(), 0);
	race(add_to_counter, add_to_counter);
	sp_collect_counter(&counter_lock);
	CHECK_EQUAL(counter, 2 * CPUS * ROUNDS);
	sp_locks_destroy();
}

static long shard_counts[2];

static void count_in_shard(void)
{
	shard_counts[this_cpu % 2]++;
}

static void use_shard(void)
{
	static struct sp_shard shards[2];
	static struct sp_lock lock = { .shard_mask = 1, .shards = shards };
	static const struct sp_lock_request requests[] = { { &lock, SP_LOCK_SHARD }, {} };

	for (int i = 0; i < ROUNDS; i++)
		with_locks(requests, count_in_shard);
}

TEST(threads_with_one_shard_exclude_each_other)
{
	race(use_shard, use_shard);
	CHECK_EQUAL(shard_counts[0], CPUS / 2 * ROUNDS);
	CHECK_EQUAL(shard_counts[1], CPUS / 2 * ROUNDS);
}

struct block {
	size_t size;
	char bytes[];
};

static struct block *live_blocks[LIVE_BLOCKS];
static long finished;

static void free_block(struct block *block)
{
	if (!block)
		return;
	for (size_t i = 0; i < block->size - sizeof(*block); i++)
		expect(block->bytes[i] == (char)block->size);
	sp_free(block, block->size);
}

/* A block is freed by whichever CPU replaces it. */
static void replace_blocks(void)
{
	struct sp_context context = { .may_sleep = true };
	unsigned int seed = this_cpu;

	for (int i = 0; i < ROUNDS; i++) {
		size_t size = sizeof(struct block) + rand_r(&seed) % (i % 16 ? 512 : SZ_16K);
		struct block *block = sp_try_alloc(&context, size);

		if (!block)
			continue;
		block->size = size;
		memset(block->bytes, (char)size, size - sizeof(*block));
		free_block(xchg(&live_blocks[rand_r(&seed) % LIVE_BLOCKS], block));
	}
	atomic_long_inc(&finished);
}

static void run_queued_work(void)
{
	while (READ_ONCE(finished) < CPUS - 1) {
		struct work_struct *work = xchg(&queued_work, NULL);

		if (work)
			work->function(work);
		sched_yield();
	}
}

TEST(no_block_is_given_out_twice)
{
	CHECK_EQUAL(sp_memory_create(), 0);
	race(run_queued_work, replace_blocks);
	for (int i = 0; i < LIVE_BLOCKS; i++)
		CHECK(live_blocks[i]);
	CHECK(sp_heap_size() > 2 * SZ_256K);
}

/* It goes on with the heap of the test before. Each round's blocks take up to 4 MB. */
TEST(freed_blocks_serve_larger_ones)
{
	static void *blocks[2000];
	struct sp_context context = { .may_sleep = true };

	for (size_t size = 16; size <= SZ_2K; size += 16) {
		for (size_t i = 0; i < sizeof(blocks) / sizeof(*blocks); i++) {
			struct work_struct *work = xchg(&queued_work, NULL);

			if (work)
				work->function(work);
			sp_free(blocks[i], size - 16);
			blocks[i] = sp_alloc(&context, size);
			expect(blocks[i] && (size % 64 || (size_t)blocks[i] % 64 == 0));
		}
	}
	CHECK_EQUAL(failures, 0);
	CHECK(sp_heap_size() <= SZ_8M + SZ_1M);
	sp_memory_destroy();
}
