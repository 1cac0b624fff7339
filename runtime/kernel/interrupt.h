/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Deferring work from a handler to an irq_work. */
#ifndef SPILE_KERNEL_INTERRUPT_H
#define SPILE_KERNEL_INTERRUPT_H

#include <linux/cpumask.h>
#include <linux/irq_work.h>
#include <linux/smp.h>

/* Work that is queued on a CPU which has gone offline would stay pending for ever. */
static inline bool sp_cpu_takes_work(void)
{
	return cpu_online(smp_processor_id());
}

/* On PREEMPT_RT an ordinary irq_work runs in a thread. This one interrupts the current task. */
static inline void sp_init_hard_irq_work(struct irq_work *work, void (*function)(struct irq_work *))
{
#ifdef IRQ_WORK_INIT_HARD
	*work = IRQ_WORK_INIT_HARD(function);
#else
	init_irq_work(work, function);
	atomic_set(&work->flags, IRQ_WORK_HARD_IRQ);
#endif
}

/* Any context. False if the work could not be queued. */
static inline bool sp_queue_irq_work(struct irq_work *work)
{
	bool is_taken;

	preempt_disable_notrace();
	is_taken = sp_cpu_takes_work();
	if (is_taken)
		irq_work_queue(work);
	preempt_enable_notrace();
	return is_taken;
}

#endif
