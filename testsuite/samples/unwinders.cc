// SPDX-License-Identifier: GPL-2.0-or-later
// Does everything that depends on a true return address, and prints what came of it.
#include <cstdio>
#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdexcept>
#include <stdlib.h>
#include <unistd.h>

static int cleaned;

struct Guard {
	~Guard()
	{
		cleaned++;
	}
};

static int throwing_order(const void *, const void *)
{
	Guard guard;

	throw std::runtime_error("no order");
}

__attribute__((noipa)) static int count_frames(int depth)
{
	Guard guard;
	void *frames[64];

	return depth ? count_frames(depth - 1) : backtrace(frames, 64);
}

static void *wait_for_cancellation(void *)
{
	Guard guard;

	for (;;)
		pause();
}

static void *leave_early(void *)
{
	Guard guard;

	pthread_exit(nullptr);
}

int main()
{
	int numbers[] = { 2, 1 }, caught = 0;
	pthread_t thread;

	for (int i = 0; i < 3; i++)
		try {
			qsort(numbers, 2, sizeof(int), throwing_order);
		} catch (const std::exception &) {
			caught++;
		}
	printf("caught %d, cleaned %d\n", caught, cleaned);
	pthread_create(&thread, nullptr, wait_for_cancellation, nullptr);
	pthread_cancel(thread);
	pthread_join(thread, nullptr);
	pthread_create(&thread, nullptr, leave_early, nullptr);
	pthread_join(thread, nullptr);
	printf("cleaned %d\n", cleaned);
	printf("frames %d\n", count_frames(5));
	// It is found by the RUNPATH of the file that dlopen() returns to.
	printf("loaded %d\n", dlopen("libprobed.so", RTLD_NOW) != nullptr);
}
