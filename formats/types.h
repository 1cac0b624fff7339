/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Integer types and attributes that mean the same in the kernel and in user space. */
#ifndef SPILE_FORMATS_TYPES_H
#define SPILE_FORMATS_TYPES_H

typedef long long sp_long;
typedef unsigned char sp_u8;
typedef unsigned short sp_u16;
typedef unsigned int sp_u32;
typedef unsigned long long sp_u64;
typedef __SIZE_TYPE__ sp_size;

#ifdef __KERNEL__
#ifndef _LINUX_TYPES_H
typedef _Bool bool;
#endif
#else
#include <stdbool.h>
#include <stddef.h>
#endif

#define sp_likely(condition) __builtin_expect(!!(condition), 1)
#define sp_unlikely(condition) __builtin_expect(!!(condition), 0)
#define SP_PRINTF_LIKE(string, first) __attribute__((__format__(__printf__, string, first)))
#define SP_UNUSED __attribute__((__unused__))
#define SP_ALWAYS_INLINE inline __attribute__((__always_inline__))

#endif
