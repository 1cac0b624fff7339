// SPDX-License-Identifier: GPL-2.0-or-later
/* Variables that the dynamic linker binds to definitions in the program. */
int copied = 3, interposed = 4, own = 5;
int only_copied = 8; /* the library's code never uses it */
__thread int thread_interposed = 6;

int library_sum(void)
{
	return copied + interposed + own + thread_interposed;
}
