// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The program that the benchmark traces. It prints the nanoseconds that its loop took, which are
 * instructions when QEMU counts them.
 *
 *   hits call DEPTH COUNT STACKS  calls leaf() COUNT times, taking turns among STACKS stacks
 *   hits getppid DEPTH COUNT 1    makes that system call COUNT times
 *   hits spin DEPTH 1 1           computes for a fixed number of steps, to be sampled
 *   hits pace DEPTH COUNT 1       calls leaf() once a millisecond
 *
 * A stack has DEPTH frames, and no two of them are in the same function. One more round comes
 * before the clock starts, so that the time to load tables is left out.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define SETTLING_MICROSECONDS 200000
#define SPINS 20000000
#define OTHER_FRAMES 5 /* the innermost, main, libc's two and _start */

struct step {
	void (*take)(const struct step *next);
};

__attribute__((noipa)) void leaf(const struct step *next)
{
	/* The kernel emulates a nop under a breakpoint, which spares a second trap. */
	__asm__ volatile("nop" : : "r"(next));
}

__attribute__((noipa)) void spin(const struct step *next)
{
	for (int i = 0; i < SPINS; i++)
		__asm__ volatile("" : : "r"(next));
}

static void pace(const struct step *next)
{
	usleep(1000);
	leaf(next);
}

static void ask_for_parent(const struct step *next)
{
	(void)next;
	getppid();
}

/* Like real functions, these have locals and save registers. Their frames average 64 bytes. */
#define DEFINE_LINK(number)                                                                        \
	static __attribute__((noipa)) void link_##number(const struct step *next)                  \
	{                                                                                          \
		char locals[0##number % 4 * 16 + 16];                                              \
                                                                                                   \
		next->take(next + 1);                                                              \
		__asm__ volatile("" : : "m"(locals) : "rbx", "r12");                               \
	}
#define LIST_LINK(number) { link_##number },

#define EIGHT(m, n) m(n##0) m(n##1) m(n##2) m(n##3) m(n##4) m(n##5) m(n##6) m(n##7)
#define SQUARE(m, n)                                                                               \
	EIGHT(m, n##0)                                                                             \
	EIGHT(m, n##1)                                                                             \
	EIGHT(m, n##2) EIGHT(m, n##3) EIGHT(m, n##4) EIGHT(m, n##5) EIGHT(m, n##6) EIGHT(m, n##7)
#define CUBE(m, n)                                                                                 \
	SQUARE(m, n##0)                                                                            \
	SQUARE(m, n##1)                                                                            \
	SQUARE(m, n##2)                                                                            \
	SQUARE(m, n##3) SQUARE(m, n##4) SQUARE(m, n##5) SQUARE(m, n##6) SQUARE(m, n##7)
#define EACH_LINK(m) CUBE(m, 0) CUBE(m, 1) CUBE(m, 2) CUBE(m, 3) CUBE(m, 4) CUBE(m, 5)

EACH_LINK(DEFINE_LINK)

static struct step links[] = { EACH_LINK(LIST_LINK) };

#define LINKS (sizeof(links) / sizeof(links[0]))

/* Each of `count` paths is `length` links drawn at random, and then `last`. */
static struct step *make_paths(size_t count, size_t length, struct step last)
{
	struct step *paths = calloc(count * (length + 1), sizeof(*paths)), *next = paths;

	for (; paths && count > 0; count--) {
		for (size_t i = 0; i < length; i++) {
			size_t drawn = i + (size_t)random() % (LINKS - i);

			*next = links[drawn];
			links[drawn] = links[i];
			links[i] = *next++;
		}
		*next++ = last;
	}
	return paths;
}

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static struct step step_named(const char *name)
{
	if (strcmp(name, "spin") == 0)
		return (struct step){ spin };
	if (strcmp(name, "getppid") == 0)
		return (struct step){ ask_for_parent };
	return (struct step){ strcmp(name, "pace") == 0 ? pace : leaf };
}

int main(int argument_count, char **arguments)
{
	if (argument_count != 5) {
		fputs("usage: hits call|getppid|spin|pace DEPTH COUNT STACKS\n", stderr);
		return 2;
	}

	size_t length = strtoul(arguments[2], NULL, 10) - OTHER_FRAMES;
	size_t count = strtoul(arguments[3], NULL, 10), stacks = strtoul(arguments[4], NULL, 10);
	struct step *paths = length < LINKS && stacks
				     ? make_paths(stacks, length, step_named(arguments[1]))
				     : NULL;
	long long start = 0;

	if (!paths) {
		fputs("hits: DEPTH or STACKS is out of range\n", stderr);
		return 2;
	}
	for (size_t hit = 0; hit <= count; hit++) {
		const struct step *path = paths + hit % stacks * (length + 1);

		path->take(path + 1);
		if (hit == 0) {
			usleep(SETTLING_MICROSECONDS);
			start = now();
		}
	}
	fprintf(stderr, "elapsed %lld\n", now() - start);
	free(paths);
	return 0;
}
