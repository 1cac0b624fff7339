/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The shared library of the sample `app`. */
#ifndef SPILE_SAMPLES_LIBAPP_H
#define SPILE_SAMPLES_LIBAPP_H

/* Sorts two numbers, which calls `compare` once, and returns the first. */
int app_sort(int (*compare)(const void *, const void *));

#endif
