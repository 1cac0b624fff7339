/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The part of libc that portable code may use. The kernel has it too; no kernel header is read. */
#ifndef SPILE_FORMATS_FREESTANDING_H
#define SPILE_FORMATS_FREESTANDING_H

#include "formats/types.h"

#ifdef __KERNEL__
#ifndef _LINUX_STRING_H_
void *memcpy(void *to, const void *from, sp_size size);
void *memmove(void *to, const void *from, sp_size size);
void *memset(void *to, int byte, sp_size size);
int memcmp(const void *left, const void *right, sp_size size);
void *memchr(const void *bytes, int byte, sp_size size);
sp_size strlen(const char *text);
#endif
#ifndef _LINUX_STDDEF_H
#define NULL ((void *)0)
#define true 1
#define false 0
#endif
#else
#include <string.h>
#endif

#endif
