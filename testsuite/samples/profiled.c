// SPDX-License-Identifier: GPL-2.0-or-later
/* Calls leaf() by known paths; with an argument, by that many different ones. */
#include <stdlib.h>
#include <unistd.h>

#define SEPARATE __attribute__((noipa))
#define NO_TAIL_CALL __asm__ volatile("")

void with_nothing(void (*function)(void));

SEPARATE void leaf(int weight)
{
	__asm__ volatile("nop" : : "r"(weight));
}

SEPARATE void often(void)
{
	leaf(10);
	leaf(20);
	getppid();
	NO_TAIL_CALL;
}

void awkward(void) __asm__("\"a<b>&c;'d]]>\"");
/* Older assemblers take no ";" in an instruction's operand. */
void call_awkward(void) __asm__(".Lawkward");
__asm__(".set .Lawkward, \"a<b>&c;'d]]>\"");
SEPARATE void awkward(void)
{
	leaf(5);
	NO_TAIL_CALL;
}

static void right(int depth, long path);

static SEPARATE void left(int depth, long path)
{
	depth ? (path & 1 ? right : left)(depth - 1, path >> 1) : leaf(1);
	NO_TAIL_CALL;
}

static SEPARATE void right(int depth, long path)
{
	depth ? (path & 1 ? right : left)(depth - 1, path >> 1) : leaf(1);
	NO_TAIL_CALL;
}

int main(int count, char **arguments)
{
	if (count > 1) {
		for (long path = strtol(arguments[1], NULL, 10); path--;)
			left(20, path);
		return 0;
	}
	for (int i = 0; i < 3; i++)
		often();
	call_awkward();
	with_nothing(often);
	return 0;
}
