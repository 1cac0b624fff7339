// SPDX-License-Identifier: GPL-2.0-or-later
/* Each outstanding job has a thread, so a short job never waits behind a long one. */
#include "loader/stacks/work_queue.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <sys/param.h>
#include <sys/timerfd.h>

#include "lib/util/cleanup.h"
#include "lib/util/memory.h"

#define MIN_THREADS 4
#define MAX_THREADS 16

struct work_queue {
	/* The owner's alone. */
	pthread_t threads[MAX_THREADS];
	unsigned thread_count, thread_limit, outstanding;

	pthread_mutex_t mutex; /* protects the rest */
	pthread_cond_t has_work;
	struct work *submitted, *finished;
	bool is_closing;
	int timer;
};

static void set_timer(const struct work_queue *queue, struct timespec first)
{
	timerfd_settime(queue->timer, 0, &(struct itimerspec){ { 1, 0 }, first }, NULL);
}

static void run_and_finish(struct work_queue *queue, struct work *work)
{
	pthread_mutex_unlock(&queue->mutex);
	work->run(work);
	pthread_mutex_lock(&queue->mutex);
	work->next = queue->finished;
	queue->finished = work;
	set_timer(queue, (struct timespec){ 0, 1 });
}

static void *serve(void *argument)
{
	struct work_queue *queue = argument;

	pthread_mutex_lock(&queue->mutex);
	while (!queue->is_closing) {
		struct work *work = queue->submitted;

		if (work) {
			queue->submitted = work->next;
			run_and_finish(queue, work);
		} else {
			pthread_cond_wait(&queue->has_work, &queue->mutex);
		}
	}
	pthread_mutex_unlock(&queue->mutex);
	return NULL;
}

/* If that fails, the pool stays as large as it is. Signals are left to the owner. */
static void add_thread(struct work_queue *queue)
{
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	if (!pthread_create(&queue->threads[queue->thread_count], NULL, serve, queue))
		queue->thread_count++;
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

struct error *work_queue_open(struct work_queue **result)
{
	struct work_queue *queue = must_alloc(sizeof(*queue));

	pthread_mutex_init(&queue->mutex, NULL);
	pthread_cond_init(&queue->has_work, NULL);
	queue->thread_limit = MIN(MAX(sysconf(_SC_NPROCESSORS_ONLN), MIN_THREADS), MAX_THREADS);
	queue->timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
	*result = queue;
	return queue->timer < 0 ? error_from_errno("cannot create a timer") : NULL;
}

void work_queue_close(struct work_queue *queue)
{
	if (!queue)
		return;
	pthread_mutex_lock(&queue->mutex);
	queue->is_closing = true;
	pthread_cond_broadcast(&queue->has_work);
	pthread_mutex_unlock(&queue->mutex);
	while (queue->thread_count)
		pthread_join(queue->threads[--queue->thread_count], NULL);
	cleanup_close(&queue->timer);
	free(queue);
}

bool work_queue_is_full(const struct work_queue *queue)
{
	return queue->outstanding == queue->thread_limit;
}

bool work_queue_is_empty(const struct work_queue *queue)
{
	return !queue->outstanding;
}

void work_queue_submit(struct work_queue *queue, struct work *work)
{
	if (++queue->outstanding > queue->thread_count)
		add_thread(queue);
	pthread_mutex_lock(&queue->mutex);
	if (queue->outstanding == 1)
		set_timer(queue, (struct timespec){ 1, 0 });
	if (queue->thread_count) {
		work->next = queue->submitted;
		queue->submitted = work;
		pthread_cond_signal(&queue->has_work);
	} else {
		run_and_finish(queue, work);
	}
	pthread_mutex_unlock(&queue->mutex);
}

struct work *work_queue_take(struct work_queue *queue)
{
	struct work *work;

	pthread_mutex_lock(&queue->mutex);
	work = queue->finished;
	if (work) {
		queue->finished = work->next;
		if (!--queue->outstanding)
			set_timer(queue, (struct timespec){ 0, 0 });
	}
	pthread_mutex_unlock(&queue->mutex);
	return work;
}

int work_queue_fd(const struct work_queue *queue)
{
	return queue->timer;
}

void work_queue_clear_event(struct work_queue *queue)
{
	uint64_t expirations;

	TEMP_FAILURE_RETRY(read(queue->timer, &expirations, sizeof(expirations)));
}
