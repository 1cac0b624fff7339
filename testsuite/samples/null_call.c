// SPDX-License-Identifier: GPL-2.0-or-later
/* Calls through a null pointer, and exits from the handler of the fault. */
#include <signal.h>
#include <unistd.h>

static int (*volatile target)(void);

static __attribute__((noinline)) void on_fault(int number)
{
	getppid();
	_exit(number != SIGSEGV);
}

static __attribute__((noinline)) int dispatch(void)
{
	return target() + 1;
}

int main(void)
{
	signal(SIGSEGV, on_fault);
	return dispatch() + 1;
}
