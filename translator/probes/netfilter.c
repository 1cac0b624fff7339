/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Netfilter hooks. */
#include <limits.h>
#include <netinet/in.h>
#include <linux/netfilter_arp.h>
#include <linux/netfilter_bridge.h>
#include <linux/netfilter_ipv4.h>
#include <linux/netfilter_ipv6.h>
#include <spile/providers/netfilter.h>
#include <stdlib.h>
#include <string.h>

#include "translator/probes/kind.h"
#include "translator/variables/scope.h"

struct constant {
	const char *name; /* NULL ends a list */
	long value;
};

#define CONSTANT(name)                                                                             \
	{                                                                                          \
#name, name                                                                        \
	}
#define FIVE_HOOKS(prefix)                                                                         \
	CONSTANT(prefix##PRE_ROUTING), CONSTANT(prefix##LOCAL_IN), CONSTANT(prefix##FORWARD),      \
		CONSTANT(prefix##LOCAL_OUT), CONSTANT(prefix##POST_ROUTING)
#define IP_PRIORITY(name)                                                                          \
	{ "NF_IP_PRI_" #name, NF_IP_PRI_##name },                                                  \
	{                                                                                          \
		"NF_IP6_PRI_" #name, NF_IP6_PRI_##name                                             \
	}

static const struct constant families[] = {
	CONSTANT(NFPROTO_IPV4),
	CONSTANT(NFPROTO_IPV6),
	CONSTANT(NFPROTO_ARP),
	CONSTANT(NFPROTO_BRIDGE),
	{ 0 },
};

static const struct constant ip_hooks[] = {
	FIVE_HOOKS(NF_INET_),
	FIVE_HOOKS(NF_IP_),
	FIVE_HOOKS(NF_IP6_),
	{ 0 },
};
static const struct constant bridge_hooks[] = { FIVE_HOOKS(NF_BR_), { 0 } };
static const struct constant arp_hooks[] = {
	CONSTANT(NF_ARP_IN),
	CONSTANT(NF_ARP_OUT),
	CONSTANT(NF_ARP_FORWARD),
	{ 0 },
};

static const struct constant priorities[] = {
	IP_PRIORITY(FIRST),
	IP_PRIORITY(CONNTRACK_DEFRAG),
	IP_PRIORITY(RAW),
	IP_PRIORITY(SELINUX_FIRST),
	IP_PRIORITY(CONNTRACK),
	IP_PRIORITY(MANGLE),
	IP_PRIORITY(NAT_DST),
	IP_PRIORITY(FILTER),
	IP_PRIORITY(SECURITY),
	IP_PRIORITY(NAT_SRC),
	IP_PRIORITY(SELINUX_LAST),
	IP_PRIORITY(CONNTRACK_HELPER),
	IP_PRIORITY(LAST),
	CONSTANT(NF_IP_PRI_CONNTRACK_CONFIRM),
	{ 0 },
};

/* A number stands for itself if it is among the constants, or with `takes_any` if it fits. */
static struct diagnostic *look_up(const struct request *request, const char *component,
				  const struct constant *constants, bool takes_any, long *value)
{
	AUTO_BUFFER struct buffer choices = { 0 };
	const char *text = request_string(request, component);
	char *end;

	*value = strtol(text, &end, 0);

	bool is_number = *text && !*end && *value >= INT_MIN && *value <= INT_MAX;

	for (const struct constant *constant = constants; constant->name; constant++) {
		if (is_number ? takes_any || constant->value == *value
			      : strcmp(constant->name, text) == 0) {
			*value = is_number ? *value : constant->value;
			return NULL;
		}
		buffer_printf(&choices, "%s%s", choices.length ? ", " : "", constant->name);
	}
	return diagnostic_hint(request_problem(request, component, "bad-netfilter-name",
					       "'%s' is not valid in .%s here", text, component),
			       "write one of: %s", buffer_text(&choices));
}

static struct scope *netfilter_scope(void)
{
	static const struct scope_variable variables[] = {
		{ "hooknum", .argument = SP_NETFILTER_HOOK },
		{ "skb", .type_text = "struct sk_buff *", .argument = SP_NETFILTER_PACKET },
		{ "in", .type_text = "struct net_device *", .argument = SP_NETFILTER_IN },
		{ "out", .type_text = "struct net_device *", .argument = SP_NETFILTER_OUT },
		{ "verdict", .argument = SP_NETFILTER_VERDICT,
		  .setter = "__netfilter_set_verdict" },
	};
	struct scope *scope = scope_new(NULL);

	for (size_t i = 0; i < COUNT_OF(variables); i++)
		scope_add(scope, variables[i]);
	return scope;
}

static struct diagnostic *look_up_hook(const struct request *request, long family, long *hook)
{
	const struct constant *hooks = ip_hooks;
	const char *option = "CONFIG_NETFILTER";

	if (family == NFPROTO_ARP) {
		hooks = arp_hooks;
		option = "CONFIG_NETFILTER_FAMILY_ARP";
	} else if (family == NFPROTO_BRIDGE) {
		hooks = bridge_hooks;
		option = "CONFIG_NETFILTER_FAMILY_BRIDGE";
	}

	struct diagnostic *problem = look_up(request, "hook", hooks, false, hook);

	return problem ? problem : require_config(request, option);
}

static struct diagnostic *resolve(const struct request *request)
{
	long family, hook, priority = 0;
	struct diagnostic *problem = look_up(request, "pf", families, false, &family);

	if (!problem)
		problem = look_up_hook(request, family, &hook);
	if (!problem && request_has(request, "priority"))
		problem = look_up(request, "priority", priorities, true, &priority);
	if (problem)
		return problem;

	struct site *site = add_site(request, PROVIDER_NETFILTER, SITE_ATOMIC);

	site->netfilter = (struct sp_netfilter_point){ .family = family,
						       .hook = hook,
						       .priority = (int)priority };
	site->scope = netfilter_scope();
	return NULL;
}

const struct probe_kind netfilter_probes = {
	.forms =
		(const char *const[]){
			"netfilter.{hook(string).pf(string),pf(string).hook(string)}{,.priority(string)}",
			NULL },
	.resolve = resolve,
};
