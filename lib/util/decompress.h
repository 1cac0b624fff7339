/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The formats that kernels and modules are compressed in: gzip, xz, zstd and legacy LZ4. */
#ifndef SPILE_UTIL_DECOMPRESS_H
#define SPILE_UTIL_DECOMPRESS_H

#include "lib/util/buffer.h"

#include <stdbool.h>

/* Appends the first stream in `bytes`. False if it is damaged, over 2 GiB or in another format. */
bool decompress(const void *bytes, size_t size, struct buffer *plain);

#endif
