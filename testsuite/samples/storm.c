// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * storm ROUNDS SEED LIBRARY: threads that fork, exec, load LIBRARY, map and unmap code, take
 * signals and start more threads, in an order that SEED decides. Its status says if all went well.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define THREADS 3
#define AREA_SIZE (16 * 4096L)

static long rounds;
static const char *library;

__attribute__((noinline)) int hit(int number)
{
	__asm__ volatile("nop" : "+r"(number));
	return number;
}

static bool ends_well(pid_t child)
{
	int status;

	return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static bool fork_and_exit(void)
{
	pid_t child = fork();

	if (child == 0)
		_exit(hit(0));
	return ends_well(child);
}

static bool fork_and_exec(void)
{
	pid_t child = fork();

	if (child == 0)
		_exit(execl("/proc/self/exe", "storm", NULL));
	return ends_well(child);
}

static bool load_library(void)
{
	void *handle = dlopen(library, RTLD_NOW);

	return handle && dlclose(handle) == 0;
}

static bool map_code(void)
{
	char *area =
		mmap(NULL, AREA_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (area == MAP_FAILED)
		return false;
	area[0] = 1;
	return mprotect(area, AREA_SIZE / 2, PROT_READ | PROT_EXEC) == 0 &&
	       munmap(area, AREA_SIZE) == 0;
}

static void on_signal(int number)
{
	hit(number);
}

static bool take_signal(void)
{
	return raise(SIGUSR1) == 0;
}

static void *pass_by(void *unused)
{
	hit(0);
	return unused;
}

static bool start_thread(void)
{
	pthread_t thread;

	return pthread_create(&thread, NULL, pass_by, NULL) == 0 && pthread_join(thread, NULL) == 0;
}

static void *blow(void *seed)
{
	static bool (*const gusts[])(void) = { fork_and_exit, fork_and_exec, load_library,
					       map_code,      take_signal,   start_thread };

	for (long i = 0; i < rounds; i++)
		if (hit(7) != 7 || !gusts[rand_r(seed) % (sizeof(gusts) / sizeof(*gusts))]())
			_exit(1);
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t threads[THREADS];
	unsigned int seeds[THREADS];

	if (argc != 4)
		return hit(0);
	rounds = strtol(argv[1], NULL, 10);
	library = argv[3];
	signal(SIGUSR1, on_signal);
	for (int i = 0; i < THREADS; i++) {
		seeds[i] = strtol(argv[2], NULL, 10) * THREADS + i;
		if (pthread_create(&threads[i], NULL, blow, &seeds[i]))
			return 1;
	}
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
