// SPDX-License-Identifier: GPL-2.0-or-later
/* Two threads take two locks in opposite orders, and the main thread waits for them for ever. */
#include <pthread.h>
#include <sys/prctl.h>

#include "frames.h"

static pthread_mutex_t left = PTHREAD_MUTEX_INITIALIZER, right = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t both_hold_one;

static FRAME void take(pthread_mutex_t *first, pthread_mutex_t *second)
{
	pthread_mutex_lock(first);
	pthread_barrier_wait(&both_hold_one);
	pthread_mutex_lock(second);
	NO_TAIL_CALL();
}

static FRAME void *left_first(void *name)
{
	prctl(PR_SET_NAME, name);
	take(&left, &right);
	return NULL;
}

static FRAME void *right_first(void *name)
{
	prctl(PR_SET_NAME, name);
	take(&right, &left);
	return NULL;
}

int main(void)
{
	pthread_t threads[2];

	pthread_barrier_init(&both_hold_one, NULL, 2);
	pthread_create(&threads[0], NULL, left_first, "left");
	pthread_create(&threads[1], NULL, right_first, "right");
	pthread_join(threads[0], NULL);
	return 0;
}
