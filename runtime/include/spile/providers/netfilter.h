/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Probes on netfilter hooks. */
#ifndef SPILE_PROVIDERS_NETFILTER_H
#define SPILE_PROVIDERS_NETFILTER_H

#include <spile/script.h>

/* The event's arguments. */
enum sp_netfilter_argument {
	SP_NETFILTER_HOOK,
	SP_NETFILTER_PACKET,
	SP_NETFILTER_IN,
	SP_NETFILTER_OUT,
	SP_NETFILTER_VERDICT,
	SP_NETFILTER_ARGUMENTS,
};

struct sp_netfilter_point {
	struct sp_probe probe;
	sp_u8 family, hook;
	int priority;
};

extern const struct sp_provider sp_netfilter_provider;

#endif
