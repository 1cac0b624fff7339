/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps the optimiser from removing the frames that backtrace cases expect. */
#ifndef SPILE_SAMPLES_FRAMES_H
#define SPILE_SAMPLES_FRAMES_H

#ifdef __clang__
#define FRAME __attribute__((noinline))
#else
#define FRAME __attribute__((noipa))
#endif
#define NO_TAIL_CALL() __asm__ volatile("")
#define UNUSED __attribute__((unused))

#endif
