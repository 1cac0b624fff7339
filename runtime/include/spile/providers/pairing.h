/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What ties a return probe to the handler that evaluates its @entry expressions. */
#ifndef SPILE_PROVIDERS_PAIRING_H
#define SPILE_PROVIDERS_PAIRING_H

#include <spile/script.h>

enum sp_role {
	SP_ROLE_ALONE,
	SP_ROLE_RETURN,
	SP_ROLE_ENTRY, /* runs for the return probe with the same number, and is not armed itself */
};

/* In a point that has one, it comes right after the struct sp_probe. */
struct sp_pairing {
	enum sp_role role;
	sp_u32 number;
};

#endif
