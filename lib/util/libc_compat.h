/* SPDX-License-Identifier: GPL-2.0-or-later */
/* System calls that older C libraries have no wrapper for. The Makefile puts this before each file.
 */
#ifndef SPILE_UTIL_LIBC_COMPAT_H
#define SPILE_UTIL_LIBC_COMPAT_H

#include <sys/syscall.h>
#include <unistd.h>

#ifndef SYS_openat2
#define SYS_openat2 __NR_openat2
#endif

#if !__GLIBC_PREREQ(2, 34)
static inline int close_range(unsigned int first, unsigned int last, int flags)
{
	return (int)syscall(__NR_close_range, first, last, flags);
}

static inline void closefrom(int first)
{
	close_range(first, ~0U, 0);
}
#endif

#endif
