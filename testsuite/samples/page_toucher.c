// SPDX-License-Identifier: GPL-2.0-or-later
/* Causes known numbers of page faults: in the main thread, in two others and in a child. */
#include <err.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((noipa)) void touch(volatile char *memory, long pages, long page_size)
{
	for (long i = 0; i < pages; i++)
		memory[i * page_size] = 1;
}

static void *fault(void *count)
{
	long pages = (long)count, page_size = sysconf(_SC_PAGESIZE);
	char *memory = mmap(NULL, pages * page_size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		err(1, "mmap");
	madvise(memory, pages * page_size, MADV_NOHUGEPAGE);
	touch(memory, pages, page_size);
	return NULL;
}

/* A kernel worker opens the counters after exec, and need not preempt this task to do so. */
static __attribute__((constructor)) void fault_before_main(void)
{
	static volatile char untouched[1 << 17];

	usleep(100000);
	untouched[sizeof(untouched) / 2]++;
}

int main(void)
{
	pthread_t threads[2];

	fault((void *)100);
	pthread_create(&threads[0], NULL, fault, (void *)200);
	pthread_create(&threads[1], NULL, fault, (void *)300);
	pthread_join(threads[0], NULL);
	pthread_join(threads[1], NULL);
	if (fork() == 0)
		fault((void *)400);
	else
		wait(NULL);
	return 0;
}
