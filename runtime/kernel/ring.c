// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A lock-free ring buffer with many writers and one reader.
 *
 * `head` and `tail` are byte positions that only grow, and the size is a power of two. A writer, in
 * any context, reserves space by advancing `head` with cmpxchg and copies its payload. It commits
 * by storing the record's header last. Free space is all zeros, so the reader stops at the first
 * record that is not committed. The reader runs in staprun's read(), under reader_mutex; it zeroes
 * what it has copied out, and then advances `tail`.
 *
 * When the ring is three quarters full, sleepable handlers wait for the reader before they start.
 * Atomic handlers cannot, so their output is dropped and counted once the ring is full.
 */
#include <linux/log2.h>
#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/sizes.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <linux/wait.h>

#include "interrupt.h"
#include "ring.h"
#include "run_state.h"

#define DEFAULT_SIZE SZ_8M
#define HEADROOM SZ_16K /* kept free for each higher priority */

/* After a batch the reader pauses, so that busy probes do not pay for a wake-up each. */
#define READER_PAUSE msecs_to_jiffies(10)
#define BATCH_SIZE SZ_128K /* ends the pause */
#define PROMPT_BYTES 256   /* are read with no pause, so that the first event shows at once */
/* A reader that takes nothing for this long is stalled, and writers stop waiting for it. */
#define READER_TIMEOUT HZ

#define WAKE_NEVER ULONG_MAX

static struct {
	char *bytes;
	unsigned long size;
	unsigned long wake_level; /* a writer that fills it this far wakes the reader */
	unsigned long
		stalled_at; /* the value of `tail`, plus 1, when a wait for the reader timed out */
	unsigned long overflow_until; /* in jiffies; see sp_ring_note_overflow() */
	bool reader_woken;
	bool abandoned;
	unsigned long tail;
	unsigned long head ____cacheline_aligned;
} ring;

/* A hint for the fast path. Writers set it, and the next sleepable handler clears it if it is
 * stale. */
bool sp_ring_may_be_congested __read_mostly;

static DEFINE_MUTEX(reader_mutex);
static DECLARE_WAIT_QUEUE_HEAD(reader_queue);
static DECLARE_WAIT_QUEUE_HEAD(writer_queue);

static void wake_reader(struct irq_work *work)
{
	WRITE_ONCE(ring.reader_woken, true);
	wake_up_interruptible(&reader_queue);
}

/* A handler may run under the scheduler's locks, so the wake-up is deferred to an irq_work. */
static DEFINE_IRQ_WORK(reader_work, wake_reader);

void sp_ring_wake_reader(void)
{
	WRITE_ONCE(ring.wake_level, WAKE_NEVER);
	sp_queue_irq_work(&reader_work);
}

int sp_ring_create(size_t size)
{
	size = roundup_pow_of_two(clamp_t(size_t, size ?: DEFAULT_SIZE, SZ_1M, SZ_2G));
	if (size >> PAGE_SHIFT > si_mem_available() / 2)
		return -ENOMEM;
	ring.bytes = __vmalloc(size, GFP_KERNEL | __GFP_ZERO | __GFP_NOWARN);
	if (!ring.bytes)
		return -ENOMEM;
	ring.size = size;
	return 0;
}

void sp_ring_abandon(void)
{
	WRITE_ONCE(ring.abandoned, true);
	wake_up_all(&writer_queue);
}

void sp_ring_destroy(void)
{
	irq_work_sync(&reader_work);
	vfree(ring.bytes);
	ring.bytes = NULL;
	ring.size = 0;
}

size_t sp_ring_size(void)
{
	return ring.size;
}

static void *at(unsigned long position)
{
	return ring.bytes + (position & (ring.size - 1));
}

/* How many of `size` bytes from `position` lie before the buffer's end. */
static size_t before_wrap(unsigned long position, size_t size)
{
	return min_t(size_t, size, ring.size - (position & (ring.size - 1)));
}

static unsigned long used(void)
{
	/* Pairs with the reader's release: what is below `tail` has been zeroed. */
	unsigned long tail = smp_load_acquire(&ring.tail);

	return READ_ONCE(ring.head) - tail;
}

/* How full a writer may make the ring. */
static unsigned long limit_of(enum sp_priority priority)
{
	return ring.size - (SP_PRIORITY_CONTROL - priority) * HEADROOM;
}

static bool has_room(enum sp_priority priority, size_t span)
{
	return used() + span <= limit_of(priority);
}

static unsigned long congestion_level(void)
{
	return ring.size - ring.size / 4;
}

static bool is_congested(void)
{
	return used() > congestion_level();
}

static noinline void copy_around_end(unsigned long position, const char *bytes, size_t size)
{
	const size_t first = before_wrap(position, size);

	memcpy(at(position), bytes, first);
	memcpy(ring.bytes, bytes + first, size - first);
}

bool sp_ring_put(enum sp_priority priority, const struct sp_record *header, const void *rest,
		 size_t rest_size)
{
	const size_t span = SP_RECORD_SPAN(rest_size);
	unsigned long start, level;
	char *record;
	u64 header_word;

	/* The reader cannot pass an uncommitted record, so do not be preempted before the commit.
	 */
	preempt_disable_notrace();
	do {
		/* Pairs with the reader's release: what is below `tail` has been zeroed. */
		const unsigned long tail = smp_load_acquire(&ring.tail);

		start = READ_ONCE(ring.head);
		level = start + span - tail;
		if (unlikely(level > limit_of(priority))) {
			preempt_enable_notrace();
			return false;
		}
	} while (cmpxchg(&ring.head, start, start + span) != start);

	record = at(start);
	if (likely(record + span <= ring.bytes + ring.size))
		memcpy(record + sizeof(*header), rest, rest_size);
	else
		copy_around_end(start + sizeof(*header), rest, rest_size);
	memcpy(&header_word, header, sizeof(header_word));
	/* Pairs with the acquire in committed_bytes(). */
	smp_store_release((u64 *)record, header_word);
	preempt_enable_notrace();

	/* The cmpxchg orders these against the stores that clear the flag and set wake_level. */
	if (unlikely(level > congestion_level()) && !READ_ONCE(sp_ring_may_be_congested))
		WRITE_ONCE(sp_ring_may_be_congested, true);
	if (unlikely(level >= READ_ONCE(ring.wake_level)))
		sp_ring_wake_reader();
	return true;
}

bool sp_ring_put_waiting(const struct sp_record *header, const void *rest, size_t rest_size)
{
	size_t span = SP_RECORD_SPAN(rest_size);

	while (!sp_ring_put(SP_PRIORITY_OUTPUT, header, rest, rest_size))
		if (READ_ONCE(ring.abandoned) ||
		    wait_event_killable(writer_queue, has_room(SP_PRIORITY_OUTPUT, span) ||
							      READ_ONCE(ring.abandoned)))
			return false;
	return true;
}

void sp_ring_note_overflow(void)
{
	if (READ_ONCE(ring.overflow_until) != jiffies + HZ)
		WRITE_ONCE(ring.overflow_until, jiffies + HZ);
}

static bool is_worth_waiting(unsigned long tail)
{
	return is_congested() && sp_session_is_running() &&
	       READ_ONCE(ring.stalled_at) != tail + 1 &&
	       READ_ONCE(ring.overflow_until) - jiffies > HZ && !sp_task_is_staprun(current);
}

void sp_ring_wait_while_congested(void)
{
	unsigned long tail = READ_ONCE(ring.tail);

	/* A writer sees the flag cleared, or the second test sees its reservation. */
	if (!is_congested()) {
		smp_store_mb(sp_ring_may_be_congested, false);
		if (is_congested())
			WRITE_ONCE(sp_ring_may_be_congested, true);
	}
	/* One batch makes room for far more than one handler prints. */
	if (is_worth_waiting(tail) &&
	    !wait_event_killable_timeout(writer_queue,
					 READ_ONCE(ring.tail) != tail || READ_ONCE(ring.abandoned),
					 READER_TIMEOUT))
		WRITE_ONCE(ring.stalled_at, tail + 1);
}

/* The length of the run of committed records at the tail that fits in `limit`. */
static size_t committed_bytes(size_t limit)
{
	size_t reserved = used(), length = 0;

	while (length < reserved) {
		/* Pairs with the release in sp_ring_put(). */
		u64 header_word = smp_load_acquire((u64 *)at(ring.tail + length));
		struct sp_record header;

		memcpy(&header, &header_word, sizeof(header));
		if (!header.type || length + SP_RECORD_SPAN(header.size) > limit)
			break;
		length += SP_RECORD_SPAN(header.size);
	}
	return length;
}

static int wait_for_batch(void)
{
	long left = 0;

	if (ring.tail >= PROMPT_BYTES) {
		smp_store_mb(ring.wake_level, BATCH_SIZE);
		left = wait_event_interruptible_timeout(
			reader_queue, READ_ONCE(ring.reader_woken) || used() >= BATCH_SIZE,
			READER_PAUSE);
	}
	if (left < 0)
		return left;
	/* Pairs with the cmpxchg in sp_ring_put(): the writer sees this, or we see its reservation.
	 */
	smp_store_mb(ring.wake_level, 1);
	/* The timeout covers a writer on an offline CPU, which cannot queue the wake-up. */
	left = wait_event_interruptible_timeout(reader_queue,
						used() || READ_ONCE(ring.reader_woken), HZ);
	WRITE_ONCE(ring.wake_level, WAKE_NEVER);
	/* A wake-up after this point is for a record that the coming scan may miss. */
	smp_store_mb(ring.reader_woken, false);
	return min(left, 0L);
}

static ssize_t copy_out(char __user *to, size_t length)
{
	size_t first = before_wrap(ring.tail, length);

	if (copy_to_user(to, at(ring.tail), first) ||
	    copy_to_user(to + first, ring.bytes, length - first))
		return -EFAULT;
	memset(at(ring.tail), 0, first);
	memset(ring.bytes, 0, length - first);
	/* Pairs with the acquire in used(). */
	smp_store_release(&ring.tail, ring.tail + length);
	wake_up_all(&writer_queue);
	return length;
}

ssize_t sp_ring_read(char __user *to, size_t size)
{
	ssize_t result = 0;

	if (size < SP_READ_SIZE)
		return -EINVAL;
	if (mutex_lock_interruptible(&reader_mutex))
		return -ERESTARTSYS;
	while (!result) {
		size_t length;

		result = wait_for_batch();
		length = result ? 0 : committed_bytes(SP_READ_SIZE);
		if (length)
			result = copy_out(to, length);
	}
	mutex_unlock(&reader_mutex);
	return result;
}
