/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * As much of the kernel as the locks, the allocator and the ring use. A thread is a CPU. Each
 * primitive has the ordering that the kernel promises and no more, so ThreadSanitizer sees a
 * missing barrier.
 */
#ifndef SPILE_TESTSUITE_THREADS_KERNEL_H
#define SPILE_TESTSUITE_THREADS_KERNEL_H

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef long long s64;
typedef long atomic_long_t;
struct task_struct {
	int pid, tgid;
	struct {
		int live;
	} * signal;
};
struct pid;

#define __force
#define __percpu
#define __user
#define __read_mostly
#define ____cacheline_aligned __attribute__((aligned(64)))
#define __printf(string, first) __attribute__((format(printf, string, first)))
#define noinline __attribute__((noinline))
#define likely(condition) (condition)
#define unlikely(condition) (condition)
#define container_of(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

#define min MIN
#define min_t(type, a, b) MIN((type)(a), (type)(b))
#define max_t(type, a, b) MAX((type)(a), (type)(b))
#define clamp_t(type, value, low, high) min_t(type, max_t(type, value, low), high)
#define ilog2(n) (63 - __builtin_clzl(n))
#define const_ilog2 ilog2
#define roundup_pow_of_two(n) (2UL << ilog2((n)-1))
#define DIV_ROUND_UP howmany
#define ALIGN(n, step) (((n) + (step)-1) & ~((size_t)(step)-1))
#define PTR_ALIGN(pointer, step) ((char *)ALIGN((size_t)(pointer), step))
#define IS_ALIGNED(n, step) (((n) & ((step)-1)) == 0)
#define SZ_2K (2UL << 10)
#define SZ_16K (16UL << 10)
#define SZ_32K (32UL << 10)
#define SZ_128K (128UL << 10)
#define SZ_256K (256UL << 10)
#define SZ_1M (1UL << 20)
#define SZ_8M (8UL << 20)
#define SZ_32M (32UL << 20)
#define SZ_2G (2UL << 30)

#define READ_ONCE(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define WRITE_ONCE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELAXED)
#define smp_load_acquire(pointer) __atomic_load_n(pointer, __ATOMIC_ACQUIRE)
#define smp_store_release(pointer, value) __atomic_store_n(pointer, value, __ATOMIC_RELEASE)
#define smp_store_mb(place, value) ((void)xchg(&(place), value))
#define xchg(pointer, value) __atomic_exchange_n(pointer, value, __ATOMIC_SEQ_CST)
#define cmpxchg __sync_val_compare_and_swap
#define atomic_long_read(pointer) READ_ONCE(*(pointer))
#define atomic_long_inc(pointer) __atomic_add_fetch(pointer, 1, __ATOMIC_RELAXED)
#define atomic_long_dec(pointer) __atomic_sub_fetch(pointer, 1, __ATOMIC_RELAXED)
#define atomic_long_add(amount, pointer) __atomic_add_fetch(pointer, amount, __ATOMIC_RELAXED)
#define atomic_long_set(pointer, value) WRITE_ONCE(*(pointer), value)
#define barrier() __atomic_signal_fence(__ATOMIC_SEQ_CST)
#define test_bit(bit, word) (READ_ONCE(*(word)) >> (bit)&1)
#define set_bit(bit, word) __atomic_or_fetch(word, 1UL << (bit), __ATOMIC_RELAXED)
#define clear_bit(bit, word) __atomic_and_fetch(word, ~(1UL << (bit)), __ATOMIC_RELAXED)
#define test_and_set_bit(bit, word) (__sync_fetch_and_or(word, 1UL << (bit)) >> (bit)&1)

#ifndef CPUS
#define CPUS 4
#endif
extern __thread int this_cpu;
#define smp_processor_id() this_cpu
#define raw_smp_processor_id() this_cpu
#define num_possible_cpus() CPUS
#define cpu_online(cpu) true
#define for_each_possible_cpu(cpu) for ((cpu) = 0; (cpu) < CPUS; (cpu)++)
#define DECLARE_PER_CPU(type, name) extern __thread type name
#define DEFINE_PER_CPU(type, name) __thread type name
#define __this_cpu_read(name) (name)
#define CPU_AREA_SIZE PAGE_SIZE
#define alloc_percpu(type) calloc(CPUS, CPU_AREA_SIZE)
#define free_percpu free
#define per_cpu_ptr(pointer, cpu) ((__typeof__(pointer))((char *)(pointer) + CPU_AREA_SIZE * (cpu)))
#define this_cpu_ptr(pointer) per_cpu_ptr(pointer, this_cpu)

#define this_cpu_add(variable, amount) (*this_cpu_ptr(&(variable)) += (amount))
#define current (&(struct task_struct){ this_cpu })
#define in_nmi() false
#define fatal_signal_pending(task) false
#define local_irq_save(flags) ((flags) = 0)
#define local_irq_restore(flags) ((void)(flags))
#define preempt_disable_notrace() ((void)0)
#define preempt_enable_notrace() ((void)0)
#define cpu_relax sched_yield
#define cond_resched sched_yield
#define ERESTARTSYS EINTR
#define copy_to_user(to, from, size) (memcpy(to, from, size), 0)

#define NSEC_PER_USEC 1000ULL
#define NSEC_PER_MSEC 1000000ULL
#undef HZ
#define HZ 1000
#define jiffies ((unsigned long)(sched_clock() / NSEC_PER_MSEC))
#define msecs_to_jiffies(milliseconds) (milliseconds)
#define time_before(a, b) ((long)((a) - (b)) < 0)
#define schedule_timeout_killable(ticks) usleep((ticks)*1000)

static inline u64 sched_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 * NSEC_PER_MSEC + now.tv_nsec;
}

#define PAGE_SHIFT 12
#define PAGE_SIZE (1UL << PAGE_SHIFT)
#define totalram_pages() (SZ_2G >> PAGE_SHIFT)
#define si_mem_available totalram_pages
#define kvmalloc(size, flags) aligned_alloc(PAGE_SIZE, ALIGN(size, PAGE_SIZE))
#define __vmalloc(size, flags) calloc(1, size)
#define kvfree free
#define vfree free

#define DEFINE_MUTEX(name) pthread_mutex_t name = PTHREAD_MUTEX_INITIALIZER
#define mutex_lock pthread_mutex_lock
#define mutex_lock_interruptible pthread_mutex_lock
#define mutex_unlock pthread_mutex_unlock

/* Waiters poll, so that a wake-up orders nothing. */
#define DECLARE_WAIT_QUEUE_HEAD(name) __attribute__((unused)) int name
#define wake_up_all(queue) ((void)0)
#define wake_up_interruptible(queue) ((void)0)
#define wait_event_killable_timeout(queue, condition, ticks)                                       \
	({                                                                                         \
		long left = ticks;                                                                 \
		for (; left > 0 && !(condition); left--)                                           \
			schedule_timeout_killable(1);                                              \
		left;                                                                              \
	})
#define wait_event_interruptible_timeout wait_event_killable_timeout
#define wait_event_killable(queue, condition)                                                      \
	(wait_event_killable_timeout(queue, condition, LONG_MAX) == 0)

struct irq_work {
	void (*function)(struct irq_work *work);
};

#define IRQ_WORK_INIT_HARD(function) ((struct irq_work){ function })
#define DEFINE_IRQ_WORK(name, function) struct irq_work name = { function }
#define irq_work_queue(work) (work)->function(work)
#define irq_work_sync(work) ((void)0)

struct work_struct {
	void (*function)(struct work_struct *work);
};

/* The test runs it on a thread of its own. */
extern struct work_struct *queued_work;
#define DECLARE_WORK(name, function) struct work_struct name = { function }
#define queue_work(queue, work) smp_store_release(&queued_work, work)
#define cancel_work_sync(work) ((void)0)

struct llist_node {
	struct llist_node *next;
};

struct llist_head {
	struct llist_node *first;
};

#define llist_del_all(head) xchg(&(head)->first, NULL)

static inline void llist_add_batch(struct llist_node *first, struct llist_node *last,
				   struct llist_head *head)
{
	do
		last->next = READ_ONCE(head->first);
	while (!__atomic_compare_exchange_n(&head->first, &(struct llist_node *){ last->next },
					    first, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
}

static inline struct llist_node *llist_del_first(struct llist_head *head)
{
	struct llist_node *first;

	do
		first = smp_load_acquire(&head->first);
	while (first && cmpxchg(&head->first, first, first->next) != first);
	return first;
}

#define sort(items, count, size, compare, swap) qsort(items, count, size, compare)
#define DECLARE_BITMAP(name, bits) unsigned long name[(bits) / 64]
#define find_next_bit(map, size, from) find_next(map, size, from, 1)
#define find_next_zero_bit(map, size, from) find_next(map, size, from, 0)

static inline void bitmap_set(unsigned long *map, unsigned long bit, unsigned long count)
{
	for (; count--; bit++)
		map[bit / 64] |= 1UL << bit % 64;
}

static inline unsigned long find_next(const unsigned long *map, unsigned long size,
				      unsigned long bit, unsigned long value)
{
	while (bit < size && (map[bit / 64] >> bit % 64 & 1) != value)
		bit++;
	return bit;
}

#endif
