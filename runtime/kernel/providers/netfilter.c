// SPDX-License-Identifier: GPL-2.0-or-later
/* Probes on the netfilter hooks of staprun's network namespace. */
#include <linux/netdevice.h>
#include <linux/netfilter.h>
#include <linux/nsproxy.h>
#include <net/net_namespace.h>

#include "arming.h"
#include <spile/providers/netfilter.h>

static struct nf_hook_ops *hooks;
static struct net *network;

static unsigned int on_packet(void *point, struct sk_buff *packet,
			      const struct nf_hook_state *state)
{
	u64 arguments[SP_NETFILTER_ARGUMENTS] = {
		[SP_NETFILTER_HOOK] = state->hook,
		[SP_NETFILTER_PACKET] = (unsigned long)packet,
		[SP_NETFILTER_IN] = (unsigned long)state->in,
		[SP_NETFILTER_OUT] = (unsigned long)state->out,
		[SP_NETFILTER_VERDICT] = NF_ACCEPT,
	};
	struct sp_event event = {
		.arguments = arguments,
		.argument_count = ARRAY_SIZE(arguments),
		.owner = &sp_netfilter_provider,
		.data = &arguments[SP_NETFILTER_VERDICT],
	};

	sp_fire(point, &event);
	return arguments[SP_NETFILTER_VERDICT];
}

void sp_netfilter_set_verdict(struct sp_context *c, sp_long verdict)
{
	const struct sp_event *event = sp_event_of(c);

	if (event->owner != &sp_netfilter_provider)
		sp_fail(c, "only a netfilter probe has a verdict");
	else if (verdict != NF_DROP && verdict != NF_ACCEPT &&
		 (verdict & NF_VERDICT_MASK) != NF_QUEUE)
		sp_fail(c, "the verdict %lld would leak the packet; use drop, accept or queue",
			verdict);
	else
		*(u64 *)event->data = verdict;
}

static int arm(const struct sp_probe_group *group)
{
	const struct sp_netfilter_point *points = group->points;
	int error;

	hooks = sp_probes_new(group, sizeof(*hooks));
	if (!hooks)
		return -ENOMEM;
	/* Backwards, because the hook that was added last at a priority runs first. */
	for (u32 i = 0; i < group->count; i++)
		hooks[group->count - 1 - i] = (struct nf_hook_ops){
			.hook = on_packet,
			.priv = (void *)&points[i].probe,
			.pf = points[i].family,
			.hooknum = points[i].hook,
			.priority = points[i].priority,
		};
	network = get_net(current->nsproxy->net_ns);
	error = nf_register_net_hooks(network, hooks, group->count);
	if (error) {
		sp_report_error("the kernel refused the netfilter probes (error %d)", error);
		synchronize_net();
		put_net(network);
		kvfree(hooks);
	}
	return error;
}

static void disarm(const struct sp_probe_group *group)
{
	nf_unregister_net_hooks(network, hooks, group->count);
	synchronize_net();
	put_net(network);
	kvfree(hooks);
}

const struct sp_provider sp_netfilter_provider = {
	.fires = SP_FIRES_ATOMIC,
	.arm = arm,
	.disarm = disarm,
};
