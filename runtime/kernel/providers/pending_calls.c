// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Pending calls are kept in red-black trees, ordered by process and frame. A hash of the two picks
 * the tree, so that threads seldom share one. Each tree has a raw spinlock, which only tasks take.
 * A list that has been taken out needs no lock, as one thread at a time runs in a frame.
 *
 * A call that an exception or longjmp() leaves stays until its frame is used again or its process
 * ends, because its stack may be a suspended coroutine's. After its frame is reused it is kept
 * under a key made from its registers, until newer such calls evict it.
 */
#include <linux/hash.h>
#include <linux/log2.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/spinlock.h>
#include <trace/events/sched.h>

#include "pending_calls.h"
#include "../compat.h"
#include "../hook.h"
#include "../memory.h"

/* Every fork and exit looks at all of the trees, which limits their number. */
#define TREES_PER_CPU 16
#define MIN_TREES 64
#define MAX_TREES 1024
/* Frames within this much of each other are likely to be one thread's. */
#define STACK_SHIFT 16
/* Each tree keeps one displaced list for this much of MAXMEMORY: 256 by default. */
#define MEMORY_PER_DISPLACED SZ_1M

static struct tree {
	raw_spinlock_t lock;
	struct rb_root root;
	struct list_head displaced; /* the oldest first */
	unsigned int displaced_count;
} ____cacheline_aligned *trees __read_mostly;
static unsigned int tree_bits __read_mostly;

#define for_each_tree(tree) for (struct tree *tree = trees; tree < trees + (1 << tree_bits); tree++)

static unsigned int users;
static bool has_displaced __read_mostly; /* spares most programs a second search */
static atomic64_t out_of_memory;

static struct tree *tree_of(pid_t process, const struct sp_frame_key *key)
{
	/* Tasks lie closer together than stacks. */
	const unsigned int shift = key->stack == SP_SYSTEM_CALL_STACK ? 0 : STACK_SHIFT;

	return &trees[hash_long(process + key->stack + (key->place >> shift), tree_bits)];
}

static struct sp_pending_call *call_of(struct rb_node *node)
{
	return rb_entry_safe(node, struct sp_pending_call, node);
}

static __always_inline int compare(pid_t process, const struct sp_frame_key *key,
				   const struct sp_pending_call *call)
{
	if (process != call->process)
		return process < call->process ? -1 : 1;
	if (key->stack != call->key.stack)
		return key->stack < call->key.stack ? -1 : 1;
	return key->place < call->key.place ? -1 : key->place > call->key.place;
}

/* The link that leads to the frame's list, or where that belongs. The caller holds the lock. */
static __always_inline struct rb_node **
find(struct tree *tree, pid_t process, const struct sp_frame_key *key, struct rb_node **parent)
{
	struct rb_node **link = &tree->root.rb_node;
	int order;

	for (*parent = NULL; *link && (order = compare(process, key, call_of(*link)));) {
		*parent = *link;
		link = order < 0 ? &(*link)->rb_left : &(*link)->rb_right;
	}
	return link;
}

struct sp_pending_call *sp_pending_call_new(const void *probe, bool may_sleep)
{
	struct sp_pending_call *call = sp_provider_alloc(sizeof(*call), may_sleep);

	if (call)
		*call = (struct sp_pending_call){ .probe = probe };
	else
		atomic64_inc(&out_of_memory);
	return call;
}

struct sp_pending_call *sp_pending_call_free(struct sp_pending_call *call)
{
	struct sp_pending_call *next = call->next;

	sp_forget_saved_values(&call->values);
	sp_free(call, sizeof(*call));
	return next;
}

static void free_list(struct sp_pending_call *calls)
{
	while (calls)
		calls = sp_pending_call_free(calls);
}

/* Odd, unlike the address of a goroutine, and never SP_SYSTEM_CALL_STACK. */
static struct sp_frame_key displaced_key(const struct sp_frame_key *key, unsigned long registers)
{
	return (struct sp_frame_key){ registers << 2 | 1, key->place };
}

static bool is_displaced(const struct sp_pending_call *calls)
{
	return (calls->key.stack & 3) == 1;
}

/* The caller holds the lock. */
static __always_inline void erase(struct tree *tree, struct sp_pending_call *calls)
{
	rb_erase(&calls->node, &tree->root);
	if (unlikely(is_displaced(calls))) {
		list_del(&calls->lru);
		tree->displaced_count--;
	}
}

struct sp_pending_call *sp_pending_calls_take(const struct sp_frame_key *key)
{
	struct tree *tree = tree_of(current->tgid, key);
	struct rb_node *node, *parent;

	raw_spin_lock(&tree->lock);
	node = *find(tree, current->tgid, key, &parent);
	if (node)
		erase(tree, call_of(node));
	raw_spin_unlock(&tree->lock);
	return call_of(node);
}

static void insert(const struct task_struct *task, const struct sp_frame_key *key,
		   struct sp_pending_call *calls)
{
	struct tree *tree = tree_of(task->tgid, key);
	struct sp_pending_call *replaced;
	struct rb_node **link, *parent;

	calls->thread = task;
	calls->process = task->tgid;
	calls->key = *key;
	raw_spin_lock(&tree->lock);
	link = find(tree, task->tgid, key, &parent);
	replaced = call_of(*link);
	if (unlikely(replaced)) {
		erase(tree, replaced);
		link = find(tree, task->tgid, key, &parent);
	}
	rb_link_node(&calls->node, parent, link);
	rb_insert_color(&calls->node, &tree->root);
	if (unlikely(is_displaced(calls))) {
		list_add_tail(&calls->lru, &tree->displaced);
		if (tree->displaced_count++ > sp_script.limits.memory / MEMORY_PER_DISPLACED &&
		    !replaced) {
			replaced = list_first_entry(&tree->displaced, struct sp_pending_call, lru);
			erase(tree, replaced);
		}
	}
	raw_spin_unlock(&tree->lock);
	free_list(replaced);
}

void sp_pending_calls_put(const struct sp_frame_key *key, struct sp_pending_call *calls)
{
	if (calls)
		insert(current, key, calls);
}

void sp_pending_calls_displace(const struct sp_frame_key *key, struct sp_pending_call *calls)
{
	const struct sp_frame_key displaced = displaced_key(key, calls->registers);

	if (!READ_ONCE(has_displaced))
		WRITE_ONCE(has_displaced, true);
	insert(current, &displaced, calls);
}

struct sp_pending_call *sp_pending_calls_take_displaced(const struct sp_frame_key *key,
							unsigned long registers)
{
	const struct sp_frame_key displaced = displaced_key(key, registers);

	return READ_ONCE(has_displaced) ? sp_pending_calls_take(&displaced) : NULL;
}

/* The current process's first list in the tree, or NULL. The caller holds the lock. */
static struct sp_pending_call *first_of_process(struct tree *tree)
{
	struct sp_pending_call *first = NULL;

	for (struct rb_node *node = tree->root.rb_node; node;) {
		if (call_of(node)->process == current->tgid)
			first = call_of(node);
		node = call_of(node)->process >= current->tgid ? node->rb_left : node->rb_right;
	}
	return first;
}

static struct sp_pending_call *next_of_process(struct sp_pending_call *calls)
{
	struct sp_pending_call *next = call_of(rb_next(&calls->node));

	return next && next->process == calls->process ? next : NULL;
}

static struct sp_pending_call *copy_list(const struct sp_pending_call *call)
{
	struct sp_pending_call *copies = NULL, **end = &copies;

	for (; call && (*end = sp_pending_call_new(call->probe, false)); call = call->next) {
		**end = *call;
		sp_share_saved_values(&call->values);
		end = &(*end)->next;
		*end = NULL;
	}
	return copies;
}

/* The child returns from every function that the forking thread is in. It is not running yet. */
static void on_fork(void *hook, struct task_struct *parent, struct task_struct *child)
{
	struct rb_node *copies = NULL; /* linked by rb_left, as they are in no tree yet */

	if (!thread_group_leader(child))
		return;
	for_each_tree(tree) {
		struct sp_pending_call *calls, *copy;

		if (RB_EMPTY_ROOT(&tree->root))
			continue;
		raw_spin_lock(&tree->lock);
		for (calls = first_of_process(tree); calls; calls = next_of_process(calls)) {
			if (calls->thread != current || calls->key.stack == SP_SYSTEM_CALL_STACK ||
			    is_displaced(calls))
				continue;
			copy = copy_list(calls);
			if (copy) {
				copy->node.rb_left = copies;
				copies = &copy->node;
			}
		}
		raw_spin_unlock(&tree->lock);
	}
	while (copies) {
		struct sp_pending_call *copy = call_of(copies);

		copies = copies->rb_left;
		insert(child, &copy->key, copy);
	}
}

/* Frees what the process has pending, but for the system call that the current task is in. */
static void forget_process(void)
{
	for_each_tree(tree) {
		struct sp_pending_call *calls, *next;

		if (RB_EMPTY_ROOT(&tree->root))
			continue;
		raw_spin_lock(&tree->lock);
		for (calls = first_of_process(tree); calls; calls = next) {
			next = next_of_process(calls);
			if (calls->key.stack == SP_SYSTEM_CALL_STACK && calls->thread == current)
				continue;
			erase(tree, calls);
			free_list(calls);
		}
		raw_spin_unlock(&tree->lock);
	}
}

static void on_exec(void *hook, struct task_struct *task, pid_t old_id, struct linux_binprm *binary)
{
	forget_process();
}

static void on_exit(void *hook, struct task_struct *task SP_PROCESS_EXIT_EXTRA)
{
	free_list(sp_pending_calls_take(SP_SYSTEM_CALL_KEY));
	if (!atomic_read(&current->signal->live))
		forget_process();
}

static struct sp_hook hooks[] = {
	SP_HOOK(sched_process_fork, on_fork),
	SP_HOOK(sched_process_exec, on_exec),
	SP_HOOK(sched_process_exit, on_exit),
	{},
};

static int create_trees(void)
{
	tree_bits = order_base_2(
		clamp_t(unsigned int, TREES_PER_CPU *num_possible_cpus(), MIN_TREES, MAX_TREES));
	trees = kvcalloc(1 << tree_bits, sizeof(*trees), GFP_KERNEL);
	if (!trees) {
		sp_report_error("the kernel has too little free memory for this script");
		return -ENOMEM;
	}
	for_each_tree(tree) {
		raw_spin_lock_init(&tree->lock);
		INIT_LIST_HEAD(&tree->displaced);
	}
	return 0;
}

int sp_pending_calls_start(void)
{
	const int error = users ? 0 : create_trees() ?: sp_hooks_attach(hooks);

	if (error)
		kvfree(trees);
	else
		users++;
	return error;
}

/* Calls that are still pending go when the script's memory does. */
void sp_pending_calls_stop(void)
{
	if (--users)
		return;
	sp_hooks_detach(hooks);
	kvfree(trees);
}

void sp_pending_calls_report(void)
{
	const s64 count = atomic64_xchg(&out_of_memory, 0);

	if (count)
		sp_report_warning(
			"%lld calls were not followed to their returns, as the script's memory was spent; raise -DMAXMEMORY",
			count);
}
