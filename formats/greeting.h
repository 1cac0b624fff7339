/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * On another machine staprun may be of another build. "staprun --serve" therefore starts with a
 * line of these words: STREAM_GREETING, STREAM_VERSION, the kernel's release and its machine.
 */
#ifndef SPILE_FORMATS_GREETING_H
#define SPILE_FORMATS_GREETING_H

#define STREAM_GREETING "spile-stream"
#define STREAM_VERSION "1"

#endif
