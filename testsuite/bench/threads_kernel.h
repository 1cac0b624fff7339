/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adds what pending_calls.c and calls.c use to the test suite's stand-in for the kernel. */
#ifndef SPILE_TESTSUITE_BENCH_THREADS_KERNEL_H
#define SPILE_TESTSUITE_BENCH_THREADS_KERNEL_H

#include "testsuite/cases/stress/threads/kernel.h"

/* Yielding for each block would take minutes on a busy machine. */
#undef cond_resched
#define cond_resched() ((void)0)

#define BIT(number) (1UL << (number))

/* One process's threads, next to each other as a slab has them. */
#define TASK_SIZE_IN_SLAB 6400
extern union task_in_slab {
	struct task_struct task;
	char bytes[TASK_SIZE_IN_SLAB];
} tasks[CPUS];
#undef current
#define current (&tasks[this_cpu].task)

/* No process forks, execs or exits. */
#define SPILE_KERNEL_COMPAT_H
#define SP_PROCESS_EXIT_EXTRA
#define check_trace_callback_type_sched_process_fork(callback) 0
#define check_trace_callback_type_sched_process_exec(callback) 0
#define check_trace_callback_type_sched_process_exit(callback) 0
#define thread_group_leader(task) false
#define on_exit on_task_exit /* libc has that name */
struct linux_binprm;

#define hash_long(value, bits) ((value)*0x61c8864680b583ebUL >> (64 - (bits)))
#define order_base_2(n) ilog2(roundup_pow_of_two(n))
#define kvcalloc(count, size, flags) memset(kvmalloc((count) * (size), flags), 0, (count) * (size))

typedef int atomic_t;
typedef long atomic64_t;
#define atomic_read atomic_long_read
#define atomic_inc atomic_long_inc
#define atomic_dec_return(pointer) __atomic_sub_fetch(pointer, 1, __ATOMIC_SEQ_CST)
#define atomic64_inc atomic_long_inc
#define atomic64_xchg xchg

#define raw_spinlock_t pthread_spinlock_t
#define raw_spin_lock_init(lock) pthread_spin_init(lock, PTHREAD_PROCESS_PRIVATE)
#define raw_spin_lock pthread_spin_lock
#define raw_spin_unlock pthread_spin_unlock

/* No call is displaced, so no list has a member. */
struct list_head {
	struct list_head *next, *previous;
};

#define INIT_LIST_HEAD(head) ((void)0)
#define list_add_tail(entry, head) abort()
#define list_del(entry) abort()
#define list_first_entry(head, type, member) ((type *)NULL)

/* A tree has a node for each thread at most, so it needs no balance. */
struct rb_node {
	struct rb_node **link; /* that leads to it */
	struct rb_node *rb_right, *rb_left;
};

struct rb_root {
	struct rb_node *rb_node;
};

#define RB_EMPTY_ROOT(root) (!(root)->rb_node)
#define rb_entry_safe(node, type, member) ((node) ? container_of(node, type, member) : NULL)
#define rb_link_node(node, parent, place) (*(*(place) = (node)) = (struct rb_node){ place })
#define rb_insert_color(node, root) ((void)0)
#define rb_next(node) (abort(), NULL)

static inline void rb_hang(struct rb_node *subtree, struct rb_node **link)
{
	*link = subtree;
	if (subtree)
		subtree->link = link;
}

static inline void rb_erase(struct rb_node *node, struct rb_root *root)
{
	struct rb_node **last = node->link;

	for (rb_hang(node->rb_left, last); *last;)
		last = &(*last)->rb_right;
	rb_hang(node->rb_right, last);
}

#endif
