/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rate of this machine's time-stamp counter, which an emulated x86 guest reads as its own. */
#ifndef SPILE_ARCH_TSC_H
#define SPILE_ARCH_TSC_H

/* 0 on a machine that has none. It takes a few milliseconds. */
long tsc_kilohertz(void);

#endif
