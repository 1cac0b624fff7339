/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Records that the session itself sends. */
#ifndef SPILE_KERNEL_MESSAGES_H
#define SPILE_KERNEL_MESSAGES_H

#include "provider.h"

/* These two may sleep. */
void sp_send_waiting(u32 type, const void *payload, size_t size);
void sp_report_text(const char *format, ...) __printf(1, 2);

/* These two suit any context. */
void sp_send_exit_request(void);
void sp_send_handler_error(struct sp_context *c);

#endif
