// SPDX-License-Identifier: GPL-2.0-or-later
/* Calls that have been entered and have not returned, by task, newest first. */
#include <linux/hash.h>
#include <linux/slab.h>
#include <linux/spinlock.h>

#include "calls.h"
#include "../hook.h"

#define BUCKET_BITS 10

/* Tail calls share a frame, but so do calls that longjmp() left. Only these many can be live. */
#define MOST_IN_ONE_FRAME 64

struct bucket {
	raw_spinlock_t lock;
	struct hlist_head calls;
};

static struct bucket *buckets;
static unsigned int users;

static struct bucket *lock_bucket(void)
{
	struct bucket *bucket = &buckets[hash_ptr(current, BUCKET_BITS)];

	raw_spin_lock(&bucket->lock);
	return bucket;
}

static void discard(struct sp_call *call)
{
	hlist_del(&call->node);
	sp_call_free(call);
}

void sp_pending_call_add(struct sp_call *call, const void *probe, unsigned long frame)
{
	struct bucket *bucket = lock_bucket();
	unsigned int in_frame = 1;
	struct hlist_node *next;
	struct sp_call *other;

	hlist_for_each_entry_safe(other, next, &bucket->calls, node) {
		if (other->task != current || other->probe != probe)
			continue;
		if (other->frame > frame)
			break;
		if (other->frame < frame || ++in_frame > MOST_IN_ONE_FRAME)
			discard(other);
	}
	call->task = current;
	call->probe = probe;
	call->frame = frame;
	hlist_add_head(&call->node, &bucket->calls);
	raw_spin_unlock(&bucket->lock);
}

struct sp_call *sp_pending_call_take(const void *probe, unsigned long frame)
{
	struct bucket *bucket = lock_bucket();
	struct sp_call *call, *found = NULL;
	struct hlist_node *next;

	hlist_for_each_entry_safe(call, next, &bucket->calls, node) {
		if (call->task != current || call->probe != probe)
			continue;
		if (call->frame >= frame || (found && call->frame == found->frame))
			break;
		if (found)
			discard(found);
		found = call;
	}
	if (found)
		hlist_del(&found->node);
	raw_spin_unlock(&bucket->lock);
	return found;
}

static void on_exit(void *hook, struct task_struct *task)
{
	struct bucket *bucket = lock_bucket();
	struct hlist_node *next;
	struct sp_call *call;

	hlist_for_each_entry_safe(call, next, &bucket->calls, node)
		if (call->task == current)
			discard(call);
	raw_spin_unlock(&bucket->lock);
}

static struct sp_hook hooks[] = { { "sched_process_exit", on_exit }, {} };

int sp_pending_calls_start(void)
{
	int error = -ENOMEM;

	if (users++)
		return 0;
	buckets = kvcalloc(1 << BUCKET_BITS, sizeof(*buckets), GFP_KERNEL);
	if (buckets) {
		for (unsigned int i = 0; i < 1 << BUCKET_BITS; i++)
			raw_spin_lock_init(&buckets[i].lock);
		error = sp_hooks_attach(hooks);
	} else {
		sp_report_error("there is not enough memory for the values of @entry");
	}
	if (error)
		sp_pending_calls_stop();
	return error;
}

/* Calls that are still pending go when the module's memory does. */
void sp_pending_calls_stop(void)
{
	if (--users)
		return;
	sp_hooks_detach(hooks);
	kvfree(buckets);
}
