// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Reaches leaf() by each route that its arguments name, in turn. leaf() makes one system call,
 * getppid, so that probes in the kernel can take the same stacks. A route is NAME or NAME=VALUE.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "frames.h"

#define OTHER_STACK_SIZE (256 * 1024)
#define LARGE_FRAME (64 * 1024)
#define PAGE 4096

FRAME void leaf(void)
{
	getppid();
	NO_TAIL_CALL();
}

FRAME void c(void)
{
	leaf();
	NO_TAIL_CALL();
}

FRAME void b(void)
{
	c();
	NO_TAIL_CALL();
}

FRAME void a(void)
{
	b();
	NO_TAIL_CALL();
}

static FRAME void chain(const char *times)
{
	for (volatile long i = *times ? strtol(times, NULL, 10) : 1; i > 0; i--)
		a();
	NO_TAIL_CALL();
}

static FRAME void recurse(long depth, size_t frame_size)
{
	volatile char locals[frame_size];

	locals[0] = 0;
	if (depth > 1)
		recurse(depth - 1, frame_size);
	else
		leaf();
	locals[frame_size - 1] = locals[0];
}

static FRAME void deep(const char *depth)
{
	recurse(strtol(depth, NULL, 10), 1);
	NO_TAIL_CALL();
}

static FRAME void wide(const char *depth)
{
	recurse(strtol(depth, NULL, 10), LARGE_FRAME);
	NO_TAIL_CALL();
}

/* Each bit of `path` chooses a call site, so each value gives a stack of its own. */
static FRAME void branch(long path)
{
	if (path == 1) {
		leaf();
		NO_TAIL_CALL();
	} else if (path % 2) {
		branch(path / 2);
		__asm__ volatile("nop");
	} else {
		branch(path / 2);
		__asm__ volatile("nop; nop");
	}
}

static FRAME void distinct(const char *count)
{
	for (long path = strtol(count, NULL, 10); path > 0; path--)
		branch(path);
}

static FRAME void on_signal(UNUSED int number)
{
	leaf();
	NO_TAIL_CALL();
}

static FRAME void signalled(UNUSED const char *value)
{
	static char other[OTHER_STACK_SIZE];

	sigaltstack(&(stack_t){ .ss_sp = other, .ss_size = sizeof(other) }, NULL);
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_ONSTACK },
		  NULL);
	raise(SIGUSR1);
	NO_TAIL_CALL();
}

static FRAME _Noreturn void give_up(void)
{
	leaf();
	_exit(0);
}

/* Its return address lies past its end. */
static FRAME void last_call(UNUSED const char *value)
{
	give_up();
}

static FRAME void *in_thread(void *argument)
{
	leaf();
	return argument;
}

static FRAME void threaded(UNUSED const char *value)
{
	pthread_t thread;

	pthread_create(&thread, NULL, in_thread, NULL);
	pthread_join(thread, NULL);
}

static FRAME void forked(UNUSED const char *value)
{
	if (fork() == 0) {
		leaf();
		_exit(0);
	}
	wait(NULL);
}

static FRAME void plugin(const char *path)
{
	void *library = dlopen(path, RTLD_NOW);
	void (*run)(void (*)(void)) = library ? dlsym(library, "plugin_run") : NULL;

	if (!run)
		exit(1);
	run(leaf);
	dlclose(library);
}

/* With a path, the code is mapped from that file. */
static FRAME void generated(const char *backing)
{
#ifdef __aarch64__
	/* stp x29, x30, [sp, #-32]!; mov x29, sp; blr x0; ldp x29, x30, [sp], #32; ret */
	static const char code[] = "\xfd\x7b\xbe\xa9\xfd\x03\x00\x91\x00\x00\x3f\xd6"
				   "\xfd\x7b\xc2\xa8\xc0\x03\x5f\xd6";
#else
	/* push %rbp; mov %rsp, %rbp; call *%rdi; pop %rbp; ret */
	static const char code[] = "\x55\x48\x89\xe5\xff\xd7\x5d\xc3";
#endif
	int fd = *backing ? open(backing, O_RDONLY) : -1;
	void *memory = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
			    MAP_PRIVATE | (*backing ? 0 : MAP_ANONYMOUS), fd, 0);
	void (*run)(void (*)(void)) = memcpy(memory, code, sizeof(code));
	char path[64];
	FILE *map;

	__builtin___clear_cache(memory, (char *)memory + sizeof(code));
	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	map = fopen(path, "a");
	if (map) {
		fprintf(map, "%lx %zx made at run time\n", (unsigned long)memory, sizeof(code) - 1);
		fclose(map);
	}
	run(leaf);
	NO_TAIL_CALL();
}

/* Each of these processes generates code, and so becomes an object of its own. */
static FRAME void generators(const char *count)
{
	for (long i = strtol(count, NULL, 10); i > 0; i--) {
		if (fork() == 0) {
			generated("");
			_exit(0);
		}
		wait(NULL);
	}
}

/* Loads and deletes copies of ./plugin.so, no two of the same size. */
static FRAME void copies(const char *count)
{
	static char bytes[1 << 20];
	FILE *file = fopen("plugin.so", "r");
	size_t size = file ? fread(bytes, 1, sizeof(bytes) / 2, file) : 0;

	for (long i = strtol(count, NULL, 10); i > 0; i--) {
		file = fopen("copy.so", "w");
		if (!file || !fwrite(bytes, size + i, 1, file) || fclose(file))
			exit(1);
		plugin("./copy.so");
		unlink("copy.so");
	}
}

static char *shared_stack;

/* Shared memory keeps its contents when its pages are unmapped, as if they were swapped out. */
static FRAME void drop_pages(void)
{
	volatile char locals[LARGE_FRAME];

	locals[0] = 0;
	madvise(shared_stack + OTHER_STACK_SIZE - LARGE_FRAME / 2, LARGE_FRAME / 2, MADV_DONTNEED);
	leaf();
	locals[1] = locals[0];
}

static FRAME void coroutine(void)
{
	drop_pages();
	NO_TAIL_CALL();
}

static FRAME void paged_out(UNUSED const char *value)
{
	ucontext_t ours, theirs;

	shared_stack = mmap(NULL, OTHER_STACK_SIZE, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	getcontext(&theirs);
	theirs.uc_stack = (stack_t){ .ss_sp = shared_stack, .ss_size = OTHER_STACK_SIZE };
	theirs.uc_link = &ours;
	makecontext(&theirs, coroutine, 0);
	swapcontext(&ours, &theirs);
}

static inline __attribute__((always_inline)) void folded(void)
{
	leaf();
	leaf();
}

static FRAME void inlined(UNUSED const char *value)
{
	folded();
	NO_TAIL_CALL();
}

/* These two go on until a signal ends them. */
static FRAME void clock_loop(UNUSED const char *value)
{
	for (struct timespec now; !clock_gettime(CLOCK_MONOTONIC, &now);)
		;
}

static FRAME void chain_loop(const char *pause)
{
	for (long microseconds = strtol(pause, NULL, 10);; a())
		if (microseconds)
			usleep(microseconds);
}

static FRAME void removed(const char *path)
{
	unlink(path);
}

static FRAME void owned(const char *path)
{
	if (chown(path, -1, -1))
		exit(1);
}

static FRAME void replaced(const char *program)
{
	execl(program, program, NULL);
}

#define ROUTE(name)                                                                                \
	{                                                                                          \
#name, name                                                                        \
	}

static const struct route {
	const char *name;
	void (*take)(const char *value);
} routes[] = {
	ROUTE(chain),	  ROUTE(deep),	     ROUTE(wide),	ROUTE(distinct),   ROUTE(signalled),
	ROUTE(last_call), ROUTE(threaded),   ROUTE(forked),	ROUTE(plugin),	   ROUTE(generated),
	ROUTE(paged_out), ROUTE(inlined),    ROUTE(clock_loop), ROUTE(chain_loop), ROUTE(removed),
	ROUTE(replaced),  ROUTE(generators), ROUTE(copies),	ROUTE(owned),
};

int main(int count, char **words)
{
	for (int i = 1; i < count; i++) {
		const struct route *route = routes;
		char *value = words[i];

		for (const char *name = strsep(&value, "="); strcmp(route->name, name) != 0;)
			if (++route == routes + sizeof(routes) / sizeof(routes[0]))
				return 2;
		route->take(value ? value : "");
	}
	return 0;
}
