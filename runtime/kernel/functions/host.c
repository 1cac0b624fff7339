// SPDX-License-Identifier: GPL-2.0-or-later
/* This host's index and URL under "stap --remote". staprun sets them before any handler runs. */
#include "../provider.h"
#include "../../core/writer.h"

static struct sp_host host = { .index = -1 };

static int take_host(u32 type, const void *payload, size_t size)
{
	if (type != SP_COMMAND_SET_HOST)
		return -ENOTTY;
	if (size < sizeof(host))
		return -EINVAL;
	host = *(const struct sp_host *)payload;
	return 0;
}

const struct sp_provider sp_host_provider = { .command = take_host };

sp_long sp_remote_id(struct sp_context *c)
{
	return host.index;
}

sp_string sp_remote_uri(struct sp_context *c)
{
	return sp_truncate(SP_BYTES(host.url, strnlen(host.url, sizeof(host.url))),
			   c->string_capacity);
}
