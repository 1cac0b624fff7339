/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Entry points of tapset/current.stp and tapset/probe.stp. */
#ifndef SPILE_KERNEL_CURRENT_H
#define SPILE_KERNEL_CURRENT_H

#include "provider.h"

sp_long sp_pid(struct sp_context *c);
sp_long sp_tid(struct sp_context *c);
sp_string sp_execname(struct sp_context *c);
sp_string sp_pp(struct sp_context *c);
sp_string sp_pn(struct sp_context *c);
sp_string sp_ppfunc(struct sp_context *c);
sp_string sp_module_name(struct sp_context *c);

#endif
