/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The calling conventions that the descriptors list. */
#ifndef SPILE_ARCH_ABIS_H
#define SPILE_ARCH_ABIS_H

#include "translator/abi.h"
#include "translator/debuginfo/ctype.h"

extern const struct abi x86_64_abi, i386_abi, aarch64_abi, arm_abi;

static inline uint64_t round_up(uint64_t size, uint64_t unit)
{
	return (size + unit - 1) / unit * unit;
}

#endif
