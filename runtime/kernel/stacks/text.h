/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Connects formats/frames.h to a handler's strings and output. */
#ifndef SPILE_KERNEL_STACKS_TEXT_H
#define SPILE_KERNEL_STACKS_TEXT_H

#include "../provider.h"
#include "../../core/writer.h"
#include "formats/frames.h"

struct sp_text_sink sp_writer_sink(struct sp_writer *writer);

/* Both give a temporary string. */
sp_string sp_frame_string(struct sp_context *c, const struct sp_named_frame *named,
			  enum sp_frame_style style);
sp_string sp_string_printf(struct sp_context *c, const char *format, ...) __printf(2, 3);

#endif
