/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Scope-exit cleanup for heap blocks and descriptors, with explicit hand-over. */
#ifndef SPILE_UTIL_CLEANUP_H
#define SPILE_UTIL_CLEANUP_H

#include <stdlib.h>
#include <unistd.h>

#define AUTO_FREE __attribute__((cleanup(cleanup_free)))
#define AUTO_CLOSE __attribute__((cleanup(cleanup_close)))

/* Yields the pointer and leaves NULL behind, so that it outlives its scope. */
#define take_pointer(pointer)                                                                      \
	({                                                                                         \
		__auto_type taken_ = (pointer);                                                    \
		(pointer) = NULL;                                                                  \
		taken_;                                                                            \
	})

static inline void cleanup_free(void *pointer)
{
	free(*(void **)pointer);
}

static inline void cleanup_close(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

static inline int take_fd(int *fd)
{
	int taken = *fd;

	*fd = -1;
	return taken;
}

#endif
