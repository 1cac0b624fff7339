/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What building and booting a kernel need to know about its architecture. */
#ifndef SPILE_BUILD_ARCHITECTURE_H
#define SPILE_BUILD_ARCHITECTURE_H

#define KERNEL_ARCHITECTURE "x86"
#define KERNEL_BOOT_FILE "arch/x86/boot/bzImage" /* in a kernel's build tree */

#define QEMU_PROGRAM "qemu-system-x86_64"
#define QEMU_PACKAGE "qemu-system-x86"
/* Little beyond the baseline, which is the fastest to emulate, but with the kernel's protections.
 */
#define QEMU_EMULATED_CPU "qemu64,+smap,+smep,+rdrand,+rdtscp,+ssse3,+sse4.1,+sse4.2,+popcnt,+cx16"
#define GUEST_CONSOLE "ttyS0"

#endif
