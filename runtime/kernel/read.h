/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What read.c offers besides sp_read_kernel() and sp_read_user(). */
#ifndef SPILE_KERNEL_READ_H
#define SPILE_KERNEL_READ_H

#include <linux/fs.h>

/* Reads within one page of a file, if that is in the page cache. Any context. */
bool sp_read_page_cache(struct file *file, loff_t position, void *to, size_t size);

#endif
